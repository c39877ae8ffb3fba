package dev.plimsoll.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** The replaced projects' own files, which are not part of this repository. */
public final class Upstream {
    private static final Path ROOT = Path.of("../shared/upstream");

    private Upstream() {}

    /** A path such as {@code tas/crd.yaml}. Skips the test if the files are absent. */
    public static Path upstream(String path) {
        assumeTrue(Files.isDirectory(ROOT), "skipped: the upstream projects' files are not in " + ROOT);
        return ROOT.resolve(path).toAbsolutePath().normalize();
    }
}
