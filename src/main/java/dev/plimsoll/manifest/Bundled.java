package dev.plimsoll.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** The copies of {@code kubernetes/} and {@code examples/} that the build puts into the jar and the binary. */
public final class Bundled {
    private Bundled() {}

    public static String version() {
        return read("version.txt").strip();
    }

    /** Sorted paths of the files directly in a folder such as {@code kubernetes/crds}. */
    public static List<String> list(String folder) {
        return read("index.txt")
                .lines()
                .filter(path -> path.startsWith(folder + "/") && path.indexOf('/', folder.length() + 1) < 0)
                .sorted()
                .toList();
    }

    public static List<Manifest> manifests(String path) {
        return Manifests.parse(read(path), path);
    }

    public static String read(String path) {
        try (InputStream in = Bundled.class.getResourceAsStream("/bundled/" + path)) {
            return new String(
                    requireNonNull(in, () -> path + " is missing from this build")
                            .readAllBytes(),
                    UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
