package dev.plimsoll.applyset.verbs;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** One field's difference. A null side is absent; a secret value has already been masked. */
public record FieldChange(
        String path, @Nullable JsonNode before, @Nullable JsonNode after) {}
