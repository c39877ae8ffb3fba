package dev.plimsoll.feature.rebalance;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Uninstaller;

/** Removes the ConfigMaps that no manifest lists, so that a later install does not start with the brake on. */
public final class RebalanceUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        return delete(api, Brake.pauseObject(namespace), "forget the pause")
                .then(delete(api, StatusStore.memoryReliefObject(namespace), "forget memory relief's moves"));
    }

    private static Plan delete(Api api, ObjectRef ref, String reason) {
        return api.find(ref)
                .map(found -> Plan.of(new Step.Delete(ref, Precondition.of(found), reason)))
                .orElse(Plan.EMPTY);
    }
}
