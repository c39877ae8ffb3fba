package dev.plimsoll.model.meta;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** A status condition in Kubernetes' usual form. */
@RegisterForReflection
public record Condition(
        @Required @JsonPropertyDescription("The aspect that this condition reports on.")
        String type,

        @Required @JsonPropertyDescription("True, False or Unknown.")
        String status,

        @JsonPropertyDescription("A stable CamelCase word for the cause.")
        String reason,

        @JsonPropertyDescription("The cause, for people.") String message,

        @JsonPropertyDescription("The generation of the spec that this was judged on.")
        long observedGeneration,

        @JsonPropertyDescription("When the status last changed, in RFC 3339.")
        String lastTransitionTime) {}
