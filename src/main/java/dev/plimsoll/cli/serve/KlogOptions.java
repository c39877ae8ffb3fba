package dev.plimsoll.cli.serve;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The logging flags that every Go controller takes. Only the verbosity means anything here: logs always go to stderr. */
final class KlogOptions {
    @Option(
            names = {"-v", "--v"},
            paramLabel = "LEVEL",
            description = "From 4 up, log every step.")
    private int verbosity;

    @Option(
            hidden = true,
            names = {
                "-vmodule",
                "--vmodule",
                "-log_dir",
                "--log_dir",
                "-log_file",
                "--log_file",
                "-log_file_max_size",
                "--log_file_max_size",
                "-log_backtrace_at",
                "--log_backtrace_at",
                "-stderrthreshold",
                "--stderrthreshold"
            })
    @Nullable
    String ignoredValue;

    @Option(
            hidden = true,
            arity = "0..1",
            names = {
                "-logtostderr",
                "--logtostderr",
                "-alsologtostderr",
                "--alsologtostderr",
                "-add_dir_header",
                "--add_dir_header",
                "-one_output",
                "--one_output",
                "-skip_headers",
                "--skip_headers",
                "-skip_log_headers",
                "--skip_log_headers"
            })
    boolean ignoredSwitch;

    List<String> serveFlags() {
        return verbosity >= 4 ? List.of("--verbose") : List.of();
    }
}
