package dev.plimsoll.feature.placement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.placement.labels.OwnedLabels;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes back the labels, the taint and the notes that placement left. */
public final class PlacementUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        List<Step> steps = new ArrayList<>();
        api.forEach(ResourceType.NODE, "", Map.of(), object -> {
            NodeInfo node = NodeInfo.of(object);
            Optional<SetTaint> taint = Optional.of(new SetTaint(node, NodeTaint.HOT, false, "Plimsoll is uninstalled"))
                    .filter(action -> NodeTaint.HOT.isOn(node));
            if (taint.isPresent() || node.annotations().containsKey(OwnedLabels.ANNOTATION)) {
                steps.add(new NodePatch(node, Map.of(), OwnedLabels.of(node), taint).step());
            }
            if (node.annotations().containsKey(Requeue.ANNOTATION)) {
                ObjectNode patch = Json.object();
                patch.withObject("/metadata/annotations").putNull(Requeue.ANNOTATION);
                steps.add(new Step.Patch(
                        node.ref(), "", Precondition.uid(node.uid()), patch, "remove " + Requeue.ANNOTATION));
            }
        });
        ObjectRef callers = Callers.lease(namespace);
        api.find(callers)
                .ifPresent(lease ->
                        steps.add(new Step.Delete(callers, Precondition.of(lease), "forget the extender's callers")));
        return new Plan(steps);
    }
}
