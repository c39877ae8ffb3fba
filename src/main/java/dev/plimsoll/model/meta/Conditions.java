package dev.plimsoll.model.meta;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Builds an object's conditions. A transition time moves only with its status, so a steady object needs no write. */
public final class Conditions {
    private final JsonNode stored;
    private final long generation;
    private final Instant now;
    private final List<Condition> conditions = new ArrayList<>();

    /** Starts from the stored object, with its metadata and present status. */
    public Conditions(JsonNode object, Instant now) {
        this.stored = object.at("/status/conditions");
        this.generation = object.at("/metadata/generation").asLong();
        this.now = now;
    }

    public Conditions add(String type, boolean holds, String reason, String message) {
        return add(type, holds ? "True" : "False", reason, message);
    }

    public Conditions add(String type, String status, String reason, String message) {
        String since = stored.valueStream()
                .filter(old -> old.path("type").asText().equals(type)
                        && old.path("status").asText().equals(status))
                .map(old -> old.path("lastTransitionTime").asText())
                .findFirst()
                .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString());
        conditions.add(new Condition(type, status, reason, message, generation, since));
        return this;
    }

    public List<Condition> list() {
        return List.copyOf(conditions);
    }
}
