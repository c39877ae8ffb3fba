package dev.plimsoll.decide;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;

/** Has the autoscaler add a node like this one, whose pods have nowhere to go. */
public record RequestNode(NodeInfo like, String why) implements Action {
    @Override
    public ObjectRef target() {
        return like.ref();
    }
}
