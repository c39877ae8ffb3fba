package dev.plimsoll.console;

import dev.plimsoll.model.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@RegisterForReflection
@Schema(description = "What applying an object would cause, on the present readings.")
public record WhatIf(
        String kind,
        String name,

        @Schema(description = "The rest of this answer in short sentences.")
        List<String> summary,

        @Schema(description = "What is wrong with the object.")
        List<String> problems,

        @Schema(description = "The nodes that would be closed to the policy's pods.")
        List<NodeEffect> filtered,

        @Schema(description = "The labels and taints that would be set or removed.")
        List<NodeEffect> marked,

        @Schema(description = "The nodes that would advertise another size.")
        List<Resize> resized) {

    public record NodeEffect(String node, String effect) {}

    public record Resize(String node, Size before, Size after, String explanation) {}
}
