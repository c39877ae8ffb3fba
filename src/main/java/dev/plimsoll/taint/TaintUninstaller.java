package dev.plimsoll.taint;

import dev.plimsoll.decide.ChangeDaemonPod;
import dev.plimsoll.decide.taint.DaemonPods;
import dev.plimsoll.decide.taint.TaintList;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Removes every taint of Plimsoll's, from open nodes too, and the annotation on DaemonSets' pods. */
public final class TaintUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        List<Step> steps = new ArrayList<>();
        api.forEach(ResourceType.NODE, "", Map.of(), object -> {
            NodeInfo node = NodeInfo.of(object);
            if (TaintList.hasAny(node)) {
                steps.add(TaintPatch.of(node, TaintList.of(node, Set.of(), false), "remove Plimsoll's taints"));
            }
        });
        api.forEach(ResourceType.POD, "", Map.of("labelSelector", "pod-template-generation"), object -> {
            PodInfo pod = PodInfo.of(object);
            if (DaemonPods.isProtected(pod)) {
                steps.add(TaintPatch.of(new ChangeDaemonPod(pod, ChangeDaemonPod.Change.UNPROTECT)));
            }
        });
        return new Plan(steps);
    }

    /** After the features, so that a node has its real size back before it takes pods again. */
    @Override
    public int order() {
        return 150;
    }
}
