package dev.plimsoll.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.CharStreams;
import dev.plimsoll.model.text.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * The one reader of users' manifests. It gives what kubectl would read: YAML or JSON, any number of documents, and the
 * items of a List. Every failure is a {@link BadInputException} that names the file and, where there is one, the line.
 */
public final class Manifests {
    public static final int DEFAULT_MAX_BYTES = 64 << 20;
    public static final int DEFAULT_MAX_NESTING = 200;
    public static final Manifests DEFAULT = new Manifests(DEFAULT_MAX_BYTES, DEFAULT_MAX_NESTING);

    /** For text that a caller sends to a server. Each value takes hundreds of bytes while it is read. */
    public static final Manifests OF_CALLERS = new Manifests(Integer.MAX_VALUE, DEFAULT_MAX_NESTING, 50_000);

    private static final int PIECE = 1 << 20;

    private static final Pattern MANIFEST_NAME = Pattern.compile("(?i)[^.].*\\.(ya?ml|json)");
    // Joining files with cat leaves each one's mark at the start of a line.
    private static final Pattern BYTE_ORDER_MARKS = Pattern.compile("(?m)^\uFEFF");

    private static final Pattern SURROGATE_ESCAPE = Pattern.compile("(?i)\\\\u(0000)?d[89a-f]");

    private final int maxBytes;
    private final int maxNesting;
    private final int mostValues;

    public Manifests(int maxBytes, int maxNesting) {
        this(maxBytes, maxNesting, Integer.MAX_VALUE);
    }

    private Manifests(int maxBytes, int maxNesting, int mostValues) {
        this.mostValues = mostValues;
        this.maxBytes = maxBytes;
        this.maxNesting = maxNesting;
    }

    /** With the default limits. {@code source} stands for the file's name in origins and errors. */
    public static List<Manifest> parse(String text, String source) {
        return DEFAULT.read(text, source);
    }

    /** A file, or a folder's .yaml, .yml and .json files in order of name. */
    public List<Manifest> read(Path path, boolean recursive) {
        try {
            if (Files.isDirectory(path)) {
                return filesIn(path, recursive).stream()
                        .flatMap(file -> read(file, false).stream())
                        .toList();
            }
            requireWithinLimit(Files.size(path), path.toString());
            try (InputStream in = Files.newInputStream(path)) {
                return read(in, path.toString());
            }
        } catch (IOException e) {
            throw unreadable(path.toString(), e);
        } catch (UncheckedIOException e) {
            throw unreadable(path.toString(), requireNonNull(e.getCause()));
        }
    }

    /** UTF-8, or UTF-16 with a byte order mark. */
    public List<Manifest> read(InputStream in, String source) {
        try {
            return read(text(in, source), source);
        } catch (IOException e) {
            throw unreadable(source, e);
        }
    }

    /** In pieces, so that finding a stream too long takes no more memory than the limit. */
    private String text(InputStream in, String source) throws IOException {
        List<InputStream> pieces = new ArrayList<>();
        long length = 0;
        for (byte[] piece = in.readNBytes(PIECE); piece.length > 0; piece = in.readNBytes(PIECE)) {
            length += piece.length;
            requireWithinLimit(length, source);
            pieces.add(new ByteArrayInputStream(piece));
        }
        StringBuilder text = new StringBuilder((int) length);
        CharStreams.copy(new UnicodeReader(new SequenceInputStream(Collections.enumeration(pieces))), text);
        pieces.clear();
        return text.toString();
    }

    private void requireWithinLimit(long length, String source) {
        if (length > maxBytes) {
            throw new BadInputException(source + ": larger than " + maxBytes + " bytes (--max-manifest-size)");
        }
    }

    public List<Manifest> read(String text, String source) {
        String clean = BYTE_ORDER_MARKS.matcher(text).replaceAll("");
        List<Manifest> found = new ArrayList<>();
        boolean escapesSurrogates = SURROGATE_ESCAPE.matcher(clean).find();
        ObjIntConsumer<JsonNode> collect = (document, line) -> {
            if (escapesSurrogates && !UTF_8.newEncoder().canEncode(document.toString())) {
                throw new BadInputException(
                        source + ":" + line + ": an escape from D800 to DFFF is only half a character");
            }
            if (!document.isNull()) {
                collect(document, source + ":" + line, found);
            }
        };
        if (JsonDocuments.isJson(clean)) {
            JsonDocuments.read(clean, source, maxNesting, mostValues, collect);
        } else {
            new YamlDocuments(clean, source, maxNesting, mostValues).read(collect);
        }
        return List.copyOf(found);
    }

    /** Checks an object that came from somewhere other than text, and gives it, or its items if it is a List. */
    public static List<Manifest> of(JsonNode document, String origin) {
        List<Manifest> found = new ArrayList<>();
        collect(document.deepCopy(), origin, found);
        return List.copyOf(found);
    }

    private static void collect(JsonNode document, String origin, List<Manifest> found) {
        if (!(document instanceof ObjectNode object)) {
            throw new BadInputException(origin + ": expected an object with apiVersion and kind, but found "
                    + (document.isArray() ? "a list; wrap it in `kind: List` and `items`" : "a single value"));
        }
        String kind = required(object, "kind", origin);
        JsonNode items = object.path("items");
        if (!kind.equals("List") && !(kind.endsWith("List") && items.isArray())) {
            required(object, "apiVersion", origin);
            found.add(new Manifest(object, origin));
            return;
        }
        if (!items.isArray() && !items.isNull()) {
            throw new BadInputException(origin + ": a List needs a list in items");
        }
        for (int i = 0; i < items.size(); i++) {
            // The API server leaves the type out of the items of a PodList and its like.
            if (items.get(i) instanceof ObjectNode item && !item.has("kind") && !item.has("apiVersion")) {
                item.put("kind", kind.substring(0, kind.length() - "List".length()))
                        .set("apiVersion", object.get("apiVersion"));
            }
            collect(items.get(i), origin + " items[" + i + "]", found);
        }
    }

    private static String required(ObjectNode object, String field, String origin) {
        JsonNode value = object.path(field);
        if (!value.isTextual() || value.asText().isBlank()) {
            throw new BadInputException(origin + ": " + field + " is missing, or is not text");
        }
        return value.asText();
    }

    private static List<Path> filesIn(Path folder, boolean recursive) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = new ArrayList<>();
            for (Path entry : entries.sorted().toList()) {
                String name = entry.getFileName().toString();
                if (!Files.isDirectory(entry)) {
                    if (MANIFEST_NAME.matcher(name).matches()) {
                        files.add(entry);
                    }
                } else if (recursive && !name.startsWith(".")) {
                    files.addAll(filesIn(entry, true));
                }
            }
            return files;
        }
    }

    private static BadInputException unreadable(String source, IOException e) {
        String why;
        if (e instanceof NoSuchFileException) {
            why = "no such file or folder";
        } else if (e instanceof AccessDeniedException denied) {
            why = "no permission to read " + denied.getFile();
        } else if (e instanceof CharacterCodingException) {
            why = "not valid UTF-8 or UTF-16; save it as UTF-8";
        } else {
            why = "cannot be read: " + e.getMessage();
        }
        return new BadInputException(source + ": " + why, e);
    }
}
