package dev.plimsoll.taint;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.ChangeDaemonPod;
import dev.plimsoll.decide.SetNodeOpen;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.taint.DaemonPods;
import dev.plimsoll.decide.taint.TaintList;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The one way to write Plimsoll's taints. A merge patch replaces the whole list, so it carries the node's version. */
public final class TaintPatch {
    private TaintPatch() {}

    public static Step of(SetTaint action) {
        return of(action.node(), taints(action), (action.present() ? "taint it: " : "untaint it: ") + action.why());
    }

    /** For a patch that changes more of the node in the same write. It must have {@code Precondition.of(node)}. */
    public static void addTo(ObjectNode patch, SetTaint action) {
        patch.withObject("/spec").set("taints", Json.MAPPER.valueToTree(taints(action)));
    }

    static Step of(SetNodeOpen action) {
        NodeInfo node = action.node();
        return of(node, TaintList.of(node, NodeTaint.on(node), action.open()), action.why());
    }

    static Step of(NodeInfo node, List<Taint> taints, String reason) {
        ObjectNode patch = Json.object();
        patch.withObject("/spec").set("taints", Json.MAPPER.valueToTree(taints));
        return new Step.Patch(node.ref(), "", Precondition.of(node), patch, reason);
    }

    /** It needs no resourceVersion, as the API server refuses a list that lacks any of the pod's tolerations. */
    static Step of(ChangeDaemonPod action) {
        PodInfo pod = action.pod();
        ObjectNode patch = Json.object();
        String reason =
                switch (action.change()) {
                    case TOLERATE -> {
                        patch.withObject("/spec").set("tolerations", Json.MAPPER.valueToTree(tolerations(pod)));
                        yield "let it onto its tainted node";
                    }
                    case UNPROTECT -> {
                        patch.withObject("/metadata/annotations").putNull(DaemonPods.PROTECTED);
                        yield "let its DaemonSet replace it";
                    }
                    case PROTECT -> {
                        patch.withObject("/metadata/annotations").put(DaemonPods.PROTECTED, "true");
                        yield "keep it through a rollout that could not replace it";
                    }
                };
        return new Step.Patch(pod.ref(), "", Precondition.uid(pod.uid()), patch, reason);
    }

    private static List<Taint> taints(SetTaint action) {
        Set<NodeTaint> ours = NodeTaint.on(action.node());
        if (action.present()) {
            ours.add(action.taint());
        } else {
            ours.remove(action.taint());
        }
        return TaintList.of(action.node(), ours, TaintList.isOpen(action.node()));
    }

    private static List<Toleration> tolerations(PodInfo pod) {
        List<Toleration> all = new ArrayList<>(pod.shape().tolerations());
        for (NodeTaint taint : NodeTaint.values()) {
            all.add(new Toleration(null, taint.key(), "Exists", null, null));
        }
        return all;
    }
}
