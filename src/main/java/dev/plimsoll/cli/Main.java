package dev.plimsoll.cli;

import dev.plimsoll.cli.serve.Launch;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Reads the command line before Quarkus boots, because booting opens the ports. Help and usage errors never boot it. */
@QuarkusMain
public final class Main {
    private Main() {}

    public static void main(String... args) {
        CommandLine parser = Parsers.of(new RootCommand());
        try {
            ParseResult parsed = parser.parseArgs(args);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return;
            }
            List<CommandLine> path = parsed.asCommandLineList();
            CommandLine leaf = path.get(path.size() - 1);
            if (!(leaf.getCommand() instanceof Callable<?> command)) {
                leaf.usage(leaf.getErr());
                System.exit(ExitCodes.BAD_INPUT);
                return;
            }
            Launch.prepare(command);
        } catch (ParameterException e) {
            parser.getErr().println("error: " + e.getMessage());
            CommandLine.UnmatchedArgumentException.printSuggestions(e, parser.getErr());
            parser.getErr()
                    .println("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
            System.exit(ExitCodes.BAD_INPUT);
        } catch (RuntimeException e) {
            System.exit(ExitCodes.report(e));
        }
        Quarkus.run(Launch.class, args);
    }
}
