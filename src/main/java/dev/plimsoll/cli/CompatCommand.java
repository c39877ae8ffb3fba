package dev.plimsoll.cli;

import picocli.CommandLine.Command;

@Command(
        name = "compat",
        description = "Run one feature under the flags of the operator that it replaces.",
        subcommands = {
            CompatTasCommand.class,
            CompatSveltosAgentCommand.class,
        })
final class CompatCommand {}
