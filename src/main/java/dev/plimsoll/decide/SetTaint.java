package dev.plimsoll.decide;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.meta.ObjectRef;

/** Puts one of Plimsoll's taints on a node, or takes it off. */
public record SetTaint(NodeInfo node, NodeTaint taint, boolean present, String why) implements Action {
    @Override
    public ObjectRef target() {
        return node.ref();
    }
}
