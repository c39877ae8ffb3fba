package dev.plimsoll.cli.serve;

import picocli.CommandLine.Command;

@Command(
        name = "compat",
        description = "Run one feature under the flags of the operator that it replaces.",
        subcommands = {
            CompatTasCommand.class,
            CompatSveltosAgentCommand.class,
        })
public final class CompatCommand {}
