package dev.plimsoll.decide;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Changes what a node advertises, together with the record of its real size. Each map holds only what changes, and a null
 * value removes its key.
 */
public record SetNodeSize(
        NodeInfo node,
        Map<SizeField, String> quantities,
        Map<String, @Nullable String> labels,
        Map<String, @Nullable String> annotations,
        String why)
        implements Action {
    @Override
    public ObjectRef target() {
        return node.ref();
    }

    /** What the node will have. */
    public Size allocatable() {
        return Size.of(
                quantities.getOrDefault(SizeField.CPU_ALLOCATABLE, SizeField.CPU_ALLOCATABLE.stored(node)),
                quantities.getOrDefault(SizeField.MEMORY_ALLOCATABLE, SizeField.MEMORY_ALLOCATABLE.stored(node)));
    }

    public ObjectNode mergePatch() {
        ObjectNode patch = Json.object();
        labels.forEach((key, value) -> patch.withObject("/metadata/labels").put(key, value));
        annotations.forEach(
                (key, value) -> patch.withObject("/metadata/annotations").put(key, value));
        quantities.forEach((field, quantity) -> field.set(patch, quantity));
        return patch;
    }
}
