package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** A cluster label that Sveltos's management side could not set. */
@RegisterForReflection
public record UnmanagedLabel(
        @Required @JsonPropertyDescription("The label's key.")
        String key,

        @JsonPropertyDescription("Why it was not set.") String failureMessage) {}
