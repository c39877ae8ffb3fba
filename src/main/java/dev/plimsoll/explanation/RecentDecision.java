package dev.plimsoll.explanation;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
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

    private static final int LONGEST_TEXT = 1024;

    public static RecentDecision of(JsonNode event) {
        JsonNode subject = event.path("involvedObject");
        return new RecentDecision(
                event.path("lastTimestamp")
                        .asText(event.at("/metadata/creationTimestamp").asText()),
                event.at("/metadata/labels").path(Events.LABEL).asText(),
                text(subject, "kind"),
                text(subject, "namespace"),
                text(subject, "name"),
                text(event, "type").equals("Warning"),
                text(event, "reason"),
                text(event, "message"));
    }

    /** The API server does not bound these fields of a core Event. */
    private static String text(JsonNode object, String field) {
        return Ascii.truncate(object.path(field).asText(), LONGEST_TEXT, "...");
    }

    public boolean concerns(ObjectRef ref) {
        return name.equals(ref.name())
                && namespace.equals(ref.namespace())
                && kind.equals(ref.type().kind());
    }
}
