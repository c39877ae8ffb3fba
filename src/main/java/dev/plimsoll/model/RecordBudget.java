package dev.plimsoll.model;

import dev.plimsoll.model.text.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How much of one pod or node may be kept. Parts are taken while they fit, by an estimate of their size on the heap. */
final class RecordBudget {
    private static final int POD_BYTES = 48 << 10;
    private static final int NODE_FIELD_BYTES = 512 << 10;
    private static final int OBJECT_BYTES = 120;
    private static final int STRING_BYTES = 44;

    /** What Plimsoll itself reads goes first. */
    private static final List<String> VITAL_KEYS = List.of("cpu", "memory", "pods", "telemetry-policy");

    private static final Comparator<String> BY_IMPORTANCE = Comparator.comparing(
                    (String key) -> !VITAL_KEYS.contains(key))
            .thenComparing(key -> !key.contains("plimsoll.dev/") && !key.contains("kubernetes.io/"))
            .thenComparing(Comparator.naturalOrder());

    private long left;
    private boolean exceeded;

    private RecordBudget(int bytes) {
        left = bytes;
    }

    static RecordBudget ofPod() {
        return new RecordBudget(POD_BYTES);
    }

    static RecordBudget unlimited() {
        return new RecordBudget(Integer.MAX_VALUE);
    }

    static RecordBudget ofNodeField() {
        return new RecordBudget(NODE_FIELD_BYTES);
    }

    /** Whether anything had to be left out. */
    boolean exceeded() {
        return exceeded;
    }

    /** All entries, or as many as fit in half of what is left, so that later parts still find room. */
    <V> Map<String, V> entries(Map<String, V> all) {
        long size = 0;
        for (Map.Entry<String, V> entry : all.entrySet()) {
            size += size(entry.getKey(), entry.getValue());
        }
        long room = left / 2;
        if (size <= room) {
            left -= size;
            return all;
        }
        exceeded = true;
        left -= room;
        Map<String, V> kept = new HashMap<>();
        for (String key : all.keySet().stream().sorted(BY_IMPORTANCE).toList()) {
            V value = all.get(key);
            if (size(key, value) <= room) {
                room -= size(key, value);
                kept.put(key, value);
            }
        }
        return kept;
    }

    private static long size(String key, @Nullable Object value) {
        return 2L * STRING_BYTES + key.length() + String.valueOf(value).length();
    }

    /** The whole list, or none of it. */
    <T> List<T> list(@Nullable List<T> all) {
        return all != null && !all.isEmpty() && fits(all) ? List.copyOf(all) : List.of();
    }

    boolean fits(Object part) {
        Scale scale = new Scale();
        try {
            Json.MAPPER.writeValue(scale, part);
            left -= scale.bytes;
            return true;
        } catch (IOException e) {
            if (scale.bytes <= left) {
                throw new UncheckedIOException(e);
            }
            exceeded = true;
            return false;
        }
    }

    private final class Scale extends OutputStream {
        private long bytes;

        @Override
        public void write(int character) throws IOException {
            bytes += character == '{' ? OBJECT_BYTES : character == '"' ? STRING_BYTES / 2 : 1;
            if (bytes > left) {
                throw new IOException("over budget");
            }
        }
    }
}
