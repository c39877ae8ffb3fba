package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.Json;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's {@code -o}, and the printing of a command's result. */
public final class OutputOptions {
    enum Format {
        JSON,
        YAML
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "json|yaml",
            description = "Print the result as JSON or YAML.")
    @Nullable
    Format format;

    /** Whether the user asked for JSON or YAML. */
    public boolean structured() {
        return format != null;
    }

    /** Prints a tree or a record, as YAML unless JSON was asked for. */
    public void print(Object result) {
        JsonNode tree = Json.MAPPER.valueToTree(result);
        text(format == Format.JSON ? json(tree) + "\n" : YamlText.of(tree));
    }

    /** Prints the text for people, with its own line ends, unless a format was asked for. */
    public void print(Object result, Supplier<String> forPeople) {
        if (structured()) {
            print(result);
        } else {
            text(forPeople.get());
        }
    }

    /** Writes to stdout as UTF-8; {@code System.out} alone would follow the locale and lose characters. */
    public static void text(String text) {
        System.out.writeBytes(text.getBytes(UTF_8));
        System.out.flush();
    }

    private static String json(JsonNode tree) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        try {
            return Json.MAPPER
                    .writer(new DefaultPrettyPrinter(separators)
                            .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE))
                    .writeValueAsString(tree);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
