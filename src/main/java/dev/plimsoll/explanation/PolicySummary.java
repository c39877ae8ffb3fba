package dev.plimsoll.explanation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.meta.ResourceType;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@RegisterForReflection
@Schema(description = "How a policy of any kind stands.")
public record PolicySummary(
        String kind,

        @Schema(description = "With its namespace, if it has one.")
        String name,

        @Schema(description = "A word or two, such as Violating.")
        String state,

        @Schema(description = "Whether it needs attention.") boolean attention,
        String message) {
    /** From the Ready condition that the lease holder wrote. */
    public static PolicySummary of(ResourceType type, JsonNode object) {
        String name = type.of(object).key();
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals("Ready"))
                .findFirst()
                .map(ready -> new PolicySummary(
                        type.kind(),
                        name,
                        ready.path("reason").asText(),
                        !ready.path("status").asText().equals("True"),
                        ready.path("message").asText()))
                .orElseGet(() -> new PolicySummary(
                        type.kind(), name, "No status", false, "no condition has been written to it"));
    }
}
