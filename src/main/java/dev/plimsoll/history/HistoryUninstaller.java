package dev.plimsoll.history;

import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Removes the stored history, in whatever version it is. */
public final class HistoryUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        List<Step> steps = new ArrayList<>();
        api.forEach(
                ResourceType.CONFIG_MAP,
                namespace,
                Map.of("labelSelector", Checkpoint.LABEL),
                part -> steps.add(new Step.Delete(
                        ResourceType.CONFIG_MAP.of(part), Precondition.of(part), "forget the workloads' history")));
        return new Plan(steps);
    }
}
