package dev.plimsoll.console;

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
        String message) {}
