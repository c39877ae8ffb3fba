package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The schema of Kubernetes' ObjectReference. */
public record Reference(
        @JsonPropertyDescription("The object's API version.")
        String apiVersion,

        @JsonPropertyDescription("The object's kind.") String kind,

        @JsonPropertyDescription("The object's namespace, if it has one.")
        String namespace,

        @JsonPropertyDescription("The object's name.") String name,

        @JsonPropertyDescription("The object's UID. Plimsoll does not set it.")
        String uid,

        @JsonPropertyDescription("The object's resource version. Plimsoll does not set it.")
        String resourceVersion,

        @JsonPropertyDescription("A field within the object. Plimsoll does not set it.")
        String fieldPath) {}
