package dev.plimsoll.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.plimsoll.cluster.Json;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object that a policy may select. */
public final class Candidate {
    /** The order in which the API server lists. */
    public static final Comparator<Candidate> LIST_ORDER = Comparator.comparing(Candidate::key);

    private static final Interner<String> WORDS = Interners.newWeakInterner();
    private static final Interner<Map<String, String>> LABEL_SETS = Interners.newWeakInterner();

    private final String apiVersion;
    private final String kind;
    private final String namespace;
    private final String name;
    private final String key;
    private final Map<String, String> labels;
    private final boolean deleting;
    private final PackedJson json;
    private final int hash;

    public Candidate(JsonNode object) {
        JsonNode metadata = object.path("metadata");
        apiVersion = WORDS.intern(object.path("apiVersion").asText());
        kind = WORDS.intern(object.path("kind").asText());
        namespace = WORDS.intern(metadata.path("namespace").asText(""));
        name = metadata.path("name").asText("");
        key = namespace.isEmpty() ? name : namespace + "/" + name;
        labels = LABEL_SETS.intern(Map.copyOf(Json.strings(metadata.path("labels"))));
        deleting = metadata.hasNonNull("deletionTimestamp");
        json = PackedJson.of(object);
        hash = json.hashCode();
    }

    /** A new tree at each call. */
    JsonNode object() {
        return json.unpack();
    }

    ObjectId id() {
        return new ObjectId(apiVersion, kind, namespace, name);
    }

    String key() {
        return key;
    }

    String namespace() {
        return namespace;
    }

    String name() {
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
        return this == other || (other instanceof Candidate that && hash == that.hash && json.equals(that.json));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return kind + " " + key;
    }
}
