package dev.plimsoll.cli;

import dev.plimsoll.cli.serve.ServeOptions;
import dev.plimsoll.cli.serve.Serving;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Durations;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.TypeConversionException;

/** Builds command-line parsers that all read values the same way. */
public final class Parsers {
    private Parsers() {}

    public static CommandLine of(Object command) {
        return new CommandLine(command)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(36)
                .registerConverter(Duration.class, Parsers::duration)
                .setDefaultValueProvider(argument -> fromEnvironment(argument, System.getenv()));
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (BadInputException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** Only the serving commands read {@code PLIMSOLL_*}: a stray variable must not force or purge anything. */
    public static @Nullable String fromEnvironment(ArgSpec argument, Map<String, String> environment) {
        if (!(argument instanceof OptionSpec option)
                || option.usageHelp()
                || option.versionHelp()
                || option.command() == null) {
            return null;
        }
        Object command = option.command().userObject();
        if (!(command instanceof Serving || command instanceof ServeOptions)
                || !option.longestName().startsWith("--")) {
            return null;
        }
        String value = environment.get("PLIMSOLL_"
                + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT));
        return value == null || value.isEmpty() ? null : value;
    }
}
