package dev.plimsoll.decide;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ObjectRef;

/** Changes what a node advertises. */
public record SetNodeSize(NodeInfo node, Size allocatable, String why) implements Action {
    @Override
    public ObjectRef target() {
        return node.ref();
    }
}
