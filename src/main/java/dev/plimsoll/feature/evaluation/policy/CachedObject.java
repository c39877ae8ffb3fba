package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.feature.evaluation.result.ObjectId;
import dev.plimsoll.model.text.Json;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An object that a policy may select.
 *
 * @param key {@code namespace/name}, or the name
 * @param fingerprint stands for its whole content, so that a result can be remembered without keeping the object
 */
public record CachedObject(
        String apiVersion,
        String kind,
        String namespace,
        String name,
        String key,
        Map<String, String> labels,
        boolean deleting,
        PackedJson json,
        long fingerprint) {
    /** The order in which the API server lists. */
    public static final Comparator<CachedObject> LIST_ORDER = Comparator.comparing(CachedObject::key);

    private static final Interner<String> WORDS = Interners.newWeakInterner();
    private static final Interner<Map<String, String>> LABEL_SETS = Interners.newWeakInterner();
    private static final int OVERHEAD_BYTES = 300;
    private static final int LABEL_BYTES = 100;

    public static CachedObject of(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        String namespace = WORDS.intern(metadata.path("namespace").asText(""));
        String name = metadata.path("name").asText("");
        PackedJson json = PackedJson.of(object);
        return new CachedObject(
                WORDS.intern(object.path("apiVersion").asText()),
                WORDS.intern(object.path("kind").asText()),
                namespace,
                name,
                namespace.isEmpty() ? name : namespace + "/" + name,
                LABEL_SETS.intern(Map.copyOf(Json.strings(metadata.path("labels")))),
                metadata.hasNonNull("deletionTimestamp"),
                json,
                json.fingerprint());
    }

    /** An estimate of the memory that it takes in a cache. */
    public long bytes() {
        long labelBytes = labels.entrySet().stream()
                .mapToLong(label ->
                        LABEL_BYTES + label.getKey().length() + label.getValue().length())
                .sum();
        return OVERHEAD_BYTES + 3L * key.length() + labelBytes + json.bytes();
    }

    /** A read-only view. */
    JsonNode object() {
        return json.unpack();
    }

    ObjectId id() {
        return new ObjectId(apiVersion, kind, namespace, name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CachedObject that && fingerprint == that.fingerprint;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(fingerprint);
    }

    @Override
    public String toString() {
        return kind + " " + key;
    }
}
