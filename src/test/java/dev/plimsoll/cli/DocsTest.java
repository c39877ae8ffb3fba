package dev.plimsoll.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.cli.serve.ServeOptions;
import dev.plimsoll.sandbox.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.OptionSpec;

class DocsTest {
    private static final Pattern LOCAL_LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

    static List<Path> pages() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("docs"))) {
            return Stream.concat(
                            Stream.of(Path.of("README.md")),
                            files.filter(file -> file.toString().endsWith(".md")))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadSomewhere(Path page) {
        LOCAL_LINK.matcher(Scratch.read(page)).results().forEach(link -> {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (!link.group(2).isEmpty()) {
                assertThat(anchors(target)).as("headings of %s", target).contains(link.group(2));
            }
        });
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        assertThat(Scratch.read(Path.of("README.md")))
                .contains(pages().stream().skip(1).map(page -> "(" + page + ")").toList());
    }

    @Test
    void everyFlagOfServeIsInTheManual() throws IOException {
        String manual = pages().stream().map(Scratch::read).collect(joining());
        assertThat(Parsers.of(new ServeOptions()).getCommandSpec().options())
                .filteredOn(option -> !option.hidden())
                .map(OptionSpec::longestName)
                .isNotEmpty()
                .filteredOn(flag -> !manual.contains(flag))
                .isEmpty();
    }

    private static List<String> anchors(Path page) {
        return Scratch.read(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT)
                        .replaceAll("[^a-z0-9 _-]", "")
                        .strip()
                        .replace(' ', '-'))
                .toList();
    }
}
