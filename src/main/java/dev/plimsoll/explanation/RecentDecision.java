package dev.plimsoll.explanation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.decisions.Events;
import dev.plimsoll.model.meta.ObjectRef;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@RegisterForReflection
@Schema(name = "Decision", description = "Something that Plimsoll did or found, from its Kubernetes Event.")
public record RecentDecision(
        @Schema(format = "date-time") String time,
        String feature,

        @Schema(description = "With namespace and name, the object that it concerns.")
        String kind,

        String namespace,
        String name,
        boolean warning,
        String reason,
        String message) {

    public static RecentDecision of(JsonNode event) {
        JsonNode subject = event.path("involvedObject");
        return new RecentDecision(
                event.path("lastTimestamp")
                        .asText(event.at("/metadata/creationTimestamp").asText()),
                event.at("/metadata/labels").path(Events.LABEL).asText(),
                subject.path("kind").asText(),
                subject.path("namespace").asText(),
                subject.path("name").asText(),
                event.path("type").asText().equals("Warning"),
                event.path("reason").asText(),
                event.path("message").asText());
    }

    public boolean concerns(ObjectRef ref) {
        return name.equals(ref.name())
                && namespace.equals(ref.namespace())
                && kind.equals(ref.type().kind());
    }
}
