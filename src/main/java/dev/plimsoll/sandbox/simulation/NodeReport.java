package dev.plimsoll.sandbox.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Quantities;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a kubelet would patch into its node's status. */
final class NodeReport {
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);

    private NodeReport() {}

    /** A strategic merge patch of the sizes that differ from the real ones, with a heartbeat; empty if none is due. */
    static Optional<ObjectNode> patch(JsonNode node, Instant now) {
        ObjectNode patch = Json.object();
        ObjectNode status = patch.putObject("status");
        for (String size : List.of("capacity", "allocatable")) {
            Map.of("cpu", Simulated.CPU, "memory", Simulated.MEMORY).forEach((resource, key) -> {
                String stored = node.path("status").path(size).path(resource).asText();
                Simulated.annotation(node, key)
                        .filter(real -> Quantities.millis(real) != Quantities.millis(stored))
                        .ifPresent(real -> status.withObjectProperty(size).put(resource, real));
            });
        }
        boolean recent = node.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.hasNonNull("lastHeartbeatTime"))
                .map(condition ->
                        Instant.parse(condition.path("lastHeartbeatTime").asText()))
                .anyMatch(heartbeat -> heartbeat.plus(LONGEST_SILENCE).isAfter(now));
        if (status.isEmpty() && recent) {
            return Optional.empty();
        }
        ObjectNode ready = status.putArray("conditions")
                .addObject()
                .put("type", "Ready")
                .put("lastHeartbeatTime", Simulated.time(now));
        if (node.at("/status/conditions").isEmpty()) {
            ready.put("status", "True");
            List.of("capacity", "allocatable")
                    .forEach(size -> status.withObjectProperty(size).put("pods", "110"));
        }
        return Optional.of(patch);
    }
}
