package dev.plimsoll.feature.guard;

import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Uninstaller;
import java.time.Instant;

/** Takes the draining marks off pods, which would otherwise go on refusing work, and Ready off the guards. */
public final class GuardUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        return new Plan(api.list(ResourceType.POD, "", DrainingMark.LABEL).stream()
                        .map(PodInfo::of)
                        .filter(DrainingMark::carriedBy)
                        .map(pod -> GuardController.markRemoval(pod, "take the draining mark off"))
                        .toList())
                .then(statuses(api));
    }

    private static Plan statuses(Api api) {
        if (api.find(ResourceType.CRD.named(DeletionGuard.TYPE.qualifiedPlural()))
                .isEmpty()) {
            return Plan.EMPTY;
        }
        return Plan.concat(api.list(DeletionGuard.TYPE, "", "").stream()
                .map(guard -> GuardStatus.stopped(guard, Instant.now()))
                .toList());
    }
}
