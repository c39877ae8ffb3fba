package dev.plimsoll.testing;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Programs that only some tests need. {@code .ci/run} installs them. */
public final class Installed {
    private Installed() {}

    /** Skips the test, saying so, if the program is not on PATH. */
    public static Path program(String name) {
        return Splitter.on(File.pathSeparatorChar)
                .splitToStream(requireNonNullElse(System.getenv("PATH"), ""))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> {
                    String message = "skipped: " + name + " is not on PATH";
                    System.err.println(message);
                    return Assumptions.abort(message);
                });
    }
}
