package dev.plimsoll.cli.apply;

import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.ByteSizeConverter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** kubectl's {@code -f}, for commands that read manifests. */
public final class FileOptions {
    private static final int DEEPEST_NESTING = 900;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE|DIR|-",
            description = "Manifests in YAML or JSON: a file, a folder, or - for standard input. Repeatable.")
    List<String> sources = new ArrayList<>();

    @Option(
            names = {"-R", "--recursive"},
            description = "Also read the folders inside a folder.")
    boolean recursive;

    @Option(
            names = "--max-manifest-size",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "The largest file to read (64Mi).")
    int maxBytes = Manifests.DEFAULT_MAX_BYTES;

    @Option(
            names = "--max-manifest-nesting",
            paramLabel = "N",
            description = "The deepest nesting to read (${DEFAULT-VALUE}).")
    int maxNesting = Manifests.DEFAULT_MAX_NESTING;

    boolean given() {
        return !sources.isEmpty();
    }

    /** Every object, in the order given. No {@code -f}, or no object in all of them together, is bad input. */
    public List<Manifest> read() {
        return read(true);
    }

    /** As {@link #read}, but each {@code -f} must give an object: what a failed generator left empty would be pruned. */
    List<Manifest> readNoneEmpty() {
        return read(false);
    }

    private List<Manifest> read(boolean someMayBeEmpty) {
        if (!given()) {
            throw new BadInputException("no manifests were given: pass -f FILE, -f DIR or -f -");
        }
        if (maxNesting < 1 || maxNesting > DEEPEST_NESTING) {
            throw new BadInputException("--max-manifest-nesting must be between 1 and " + DEEPEST_NESTING);
        }
        List<Manifest> all = sources.stream()
                .distinct()
                .flatMap(source -> read(source, someMayBeEmpty).stream())
                .toList();
        if (all.isEmpty()) {
            throw noObjects(String.join(", ", sources));
        }
        return all;
    }

    private List<Manifest> read(String source, boolean mayBeEmpty) {
        if (source.isEmpty()) {
            throw new BadInputException("-f was given an empty name");
        }
        Manifests reader = new Manifests(maxBytes, maxNesting);
        List<Manifest> found =
                source.equals("-") ? reader.read(System.in, "stdin") : reader.read(Path.of(source), recursive);
        if (found.isEmpty() && !mayBeEmpty) {
            throw noObjects(source);
        }
        return found;
    }

    private static BadInputException noObjects(String where) {
        return new BadInputException("no objects in " + (where.equals("-") ? "stdin" : where));
    }
}
