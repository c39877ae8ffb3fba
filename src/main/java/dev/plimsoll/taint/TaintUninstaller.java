package dev.plimsoll.taint;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Removes every taint of Plimsoll's, from open nodes too, and the annotation on DaemonSets' pods. */
public final class TaintUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        List<Plan> plans = new ArrayList<>();
        api.forEach(
                ResourceType.NODE,
                "",
                Map.of(),
                node -> plans.add(TaintList.patch(NodeInfo.of(node), Set.of(), false, "remove Plimsoll's taints")));
        api.forEach(ResourceType.POD, "", Map.of("labelSelector", "pod-template-generation"), object -> {
            PodInfo pod = PodInfo.of(object);
            if (DaemonPods.isProtected(pod)) {
                plans.add(Plan.of(DaemonPods.protect(pod, false)));
            }
        });
        return Plan.concat(plans);
    }

    /** After the features, so that a node has its real size back before it takes pods again. */
    @Override
    public int order() {
        return 150;
    }
}
