package dev.plimsoll.decide;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;
import java.util.Map;

/**
 * Sets and removes labels of Plimsoll's on a node, and brings the node's record of those labels up to date.
 *
 * @param set a label that the node already has becomes Plimsoll's
 * @param removed with the values that they had
 */
public record SetNodeLabels(NodeInfo node, Map<String, String> set, Map<String, String> removed) implements Action {
    @Override
    public ObjectRef target() {
        return node.ref();
    }
}
