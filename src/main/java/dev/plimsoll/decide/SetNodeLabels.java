package dev.plimsoll.decide;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;
import java.util.Map;

/** Makes these the labels that a node has from Plimsoll. */
public record SetNodeLabels(NodeInfo node, Map<String, String> labels, String why) implements Action {
    @Override
    public ObjectRef target() {
        return node.ref();
    }
}
