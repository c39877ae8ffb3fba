package dev.plimsoll.feature.overcommit;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.overcommit.NodeActions;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.feature.overcommit.outage.OutageProtection;
import dev.plimsoll.model.NodeInfo;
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
        List<Action> actions = nodes(api).stream()
                .flatMap(node -> NodeActions.uninstall(node).stream())
                .toList();
        return OutageProtection.removal(api).then(OvercommitController.plan(actions));
    }

    private static List<NodeInfo> nodes(Api api) {
        List<NodeInfo> nodes = new ArrayList<>();
        api.forEach(ResourceType.NODE, "", Map.of(), node -> nodes.add(NodeInfo.of(node)));
        return nodes;
    }
}
