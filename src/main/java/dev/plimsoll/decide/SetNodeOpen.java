package dev.plimsoll.decide;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;

/** Opens a tainted node to DaemonSets alone, or closes it. */
public record SetNodeOpen(NodeInfo node, boolean open, String why) implements Action {
    @Override
    public ObjectRef target() {
        return node.ref();
    }
}
