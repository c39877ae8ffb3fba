package dev.plimsoll.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Run the controller. Each flag can also be set as PLIMSOLL_UPPER_SNAKE.")
final class ServeCommand implements Serving {
    @Mixin
    private ServeOptions options = new ServeOptions();

    @Override
    public ServeOptions serveOptions() {
        return options;
    }
}
