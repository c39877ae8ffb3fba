package dev.plimsoll.cli.serve;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Run the controller. Each flag can also be set as PLIMSOLL_UPPER_SNAKE.")
public final class ServeCommand implements Serving {
    @Mixin
    private ServeOptions options = new ServeOptions();

    @Override
    public ServeOptions serveOptions() {
        return options;
    }
}
