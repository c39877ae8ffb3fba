package dev.plimsoll.taint;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.Set;

/** The one way to write Plimsoll's taints. A merge patch replaces the whole list, so it carries the node's version. */
public final class TaintPatch {
    private TaintPatch() {}

    public static Step of(SetTaint action) {
        ObjectNode patch = Json.object();
        addTo(patch, action);
        String reason = (action.present() ? "taint it: " : "untaint it: ") + action.why();
        return new Step.Patch(action.target(), "", Precondition.of(action.node()), patch, reason);
    }

    /** For a patch that changes more of the node in the same write. It must have {@code Precondition.of(node)}. */
    public static void addTo(ObjectNode patch, SetTaint action) {
        NodeInfo node = action.node();
        Set<NodeTaint> ours = NodeTaint.on(node);
        if (action.present()) {
            ours.add(action.taint());
        } else {
            ours.remove(action.taint());
        }
        patch.withObject("/spec").set("taints", TaintList.of(node, ours, TaintList.isOpen(node)));
    }
}
