package dev.plimsoll.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.cli.ExitCodes;
import dev.plimsoll.runtime.kube.Api;
import io.quarkus.runtime.QuarkusApplication;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Carries the parsed command across Quarkus's boot, and then runs it. */
public final class Launch implements QuarkusApplication {
    private static final Map<String, String> NO_SERVER = Map.of(
            "quarkus.http.host-enabled", "false",
            "quarkus.scheduler.enabled", "false",
            "quarkus.log.level", "WARN");

    private static @Nullable Callable<?> command;
    private static @Nullable ServeOptions options;
    private static @Nullable Api api;

    public static synchronized void prepare(Callable<?> parsed) {
        command = parsed;
        options = parsed instanceof Serving serving ? serving.serveOptions() : null;
        (options == null ? NO_SERVER : options.bootProperties()).forEach(System::setProperty);
    }

    /** The defaults, under a command that does not serve. */
    static synchronized ServeOptions options() {
        if (options == null) {
            options = new ServeOptions();
        }
        return options;
    }

    /** The serving command's connection, opened at first use. */
    static synchronized Api api() {
        if (api == null) {
            api = options().connection.open();
        }
        return api;
    }

    @Override
    public int run(String... args) {
        try {
            return (Integer) requireNonNull(command).call();
        } catch (Exception e) {
            return ExitCodes.report(e);
        } catch (OutOfMemoryError e) {
            return ExitCodes.report(new IllegalStateException(
                    "this needs more memory than the heap's "
                            + (Runtime.getRuntime().maxMemory() >> 20) + " MiB; raise it with -Xmx",
                    e));
        }
    }
}
