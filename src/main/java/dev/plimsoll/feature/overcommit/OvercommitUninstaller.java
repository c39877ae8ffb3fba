package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Lists;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives every node its real size back, once that is safe or has been forced. */
public final class OvercommitUninstaller implements Uninstaller {
    @Override
    public List<String> obstacles(Api api, String namespace) {
        List<String> above = nodes(api).stream()
                .filter(this::aboveRealSize)
                .map(NodeInfo::name)
                .sorted()
                .toList();
        if (above.isEmpty()) {
            return List.of();
        }
        return List.of("these nodes are still above their real size: " + String.join(", ", above)
                + ". Delete the NodeOvercommitConfigs, add the nodes that their pools lack, and drain any that stays above"
                + ": a kubelet that restarts kills the pods that do not fit.");
    }

    private boolean aboveRealSize(NodeInfo node) {
        return SizeRecord.byPlimsoll(node)
                && Stream.of(ResourceName.values())
                        .anyMatch(resource -> SizeRecord.lastAdvertised(node, resource) > resource.of(node.real()));
    }

    @Override
    public Plan plan(Api api, String namespace) {
        List<Plan> plans = new ArrayList<>();
        Stream.of(SizePolicy.values())
                .flatMap(policy -> Lists.reverse(policy.served(api)).stream())
                .forEach(ref -> plans.add(PolicyKeeper.remove(ref, api.find(ref))));
        for (NodeInfo node : nodes(api)) {
            if (SizeRecord.byPlimsoll(node)) {
                plans.add(NodePlan.release(node, false));
            } else if (NodeTaint.OVER_TARGET.isOn(node)) {
                plans.add(NodePlan.taint(node, false, "Plimsoll is being removed"));
            } else if (node.annotations().containsKey(CpuManagers.KEY)) {
                plans.add(CpuManagers.annotate(node, null, "Plimsoll is being removed"));
            } else {
                plans.add(NodePlan.removeRatiosLeft(node));
            }
        }
        return Plan.concat(plans);
    }

    private static List<NodeInfo> nodes(Api api) {
        List<NodeInfo> nodes = new ArrayList<>();
        api.forEach(ResourceType.NODE, "", Map.of(), node -> nodes.add(NodeInfo.of(node)));
        return nodes;
    }
}
