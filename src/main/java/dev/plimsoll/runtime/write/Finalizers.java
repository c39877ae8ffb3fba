package dev.plimsoll.runtime.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import java.util.List;

/**
 * An object's finalizers, and the steps that add or remove one and leave the others.
 *
 * @param version of the object that had them
 */
public record Finalizers(ObjectRef owner, Precondition version, List<String> names) {
    public static Finalizers of(ResourceType type, JsonNode object) {
        return new Finalizers(
                type.of(object),
                Precondition.of(object),
                object.at("/metadata/finalizers")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList());
    }

    /** Empty if that is so already. */
    public Plan set(String finalizer, boolean wanted) {
        return plan(patch(finalizer, wanted), (wanted ? "add" : "remove") + " its finalizer");
    }

    /** The same as a merge patch, for a caller that changes more in that write. */
    public ObjectNode patch(String finalizer, boolean wanted) {
        ObjectNode patch = Json.object();
        if (names.contains(finalizer) != wanted) {
            ArrayNode list = patch.putObject("metadata").putArray("finalizers");
            names.stream().filter(other -> !other.equals(finalizer)).forEach(list::add);
            if (wanted) {
                list.add(finalizer);
            }
        }
        return patch;
    }

    public Plan plan(ObjectNode patch, String reason) {
        return patch.isEmpty() ? Plan.EMPTY : Plan.of(new Step.Patch(owner, "", version, patch, reason));
    }
}
