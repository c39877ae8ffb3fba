package dev.plimsoll.console.client;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags with which a command finds the running Plimsoll. */
public final class ConsoleAddress {
    @Option(
            names = "--plimsoll-namespace",
            paramLabel = "NAME",
            description = "Where Plimsoll runs (${DEFAULT-VALUE}).")
    String namespace = "plimsoll-system";

    @Option(
            names = "--plimsoll-url",
            paramLabel = "URL",
            description = "Ask the Plimsoll at this address, such as one that runs outside the cluster.")
    @Nullable
    URI url;
}
