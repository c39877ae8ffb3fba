package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.feature.evaluation.result.ObjectId;
import dev.plimsoll.model.text.Json;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object that a policy may select. */
public final class CachedObject {
    /** The order in which the API server lists. */
    public static final Comparator<CachedObject> LIST_ORDER = Comparator.comparing(CachedObject::key);

    private static final Interner<String> WORDS = Interners.newWeakInterner();
    private static final Interner<Map<String, String>> LABEL_SETS = Interners.newWeakInterner();

    private static final int OVERHEAD_BYTES = 300;
    private static final int LABEL_BYTES = 100;

    private final String apiVersion;
    private final String kind;
    private final String namespace;
    private final String name;
    private final String key;
    private final Map<String, String> labels;
    private final boolean deleting;
    private final PackedJson json;
    private final long fingerprint;

    public CachedObject(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        apiVersion = WORDS.intern(object.path("apiVersion").asText());
        kind = WORDS.intern(object.path("kind").asText());
        namespace = WORDS.intern(metadata.path("namespace").asText(""));
        name = metadata.path("name").asText("");
        key = namespace.isEmpty() ? name : namespace + "/" + name;
        labels = LABEL_SETS.intern(Map.copyOf(Json.strings(metadata.path("labels"))));
        deleting = metadata.hasNonNull("deletionTimestamp");
        json = PackedJson.of(object);
        fingerprint = json.fingerprint();
    }

    /** An estimate of the memory that it takes in a cache. */
    public long bytes() {
        long labelBytes = labels.entrySet().stream()
                .mapToLong(label ->
                        LABEL_BYTES + label.getKey().length() + label.getValue().length())
                .sum();
        return OVERHEAD_BYTES + 3L * key.length() + labelBytes + json.bytes();
    }

    /** Stands for its whole content, so that a result can be remembered without keeping the object. */
    long fingerprint() {
        return fingerprint;
    }

    /** A read-only view. */
    public JsonNode object() {
        return json.unpack();
    }

    public ObjectId id() {
        return new ObjectId(apiVersion, kind, namespace, name);
    }

    public String key() {
        return key;
    }

    public String namespace() {
        return namespace;
    }

    public String name() {
        return name;
    }

    Map<String, String> labels() {
        return labels;
    }

    boolean deleting() {
        return deleting;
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
