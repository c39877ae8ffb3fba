package dev.plimsoll.rebalance;

import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.Brake;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Precondition;
import dev.plimsoll.plan.Step;
import dev.plimsoll.plan.Uninstaller;
import jakarta.enterprise.context.ApplicationScoped;

/** Removes the ConfigMaps that no manifest lists, so that a later install does not start with the brake on. */
@ApplicationScoped
class RebalanceUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        return delete(api, Brake.pauseObject(namespace), "forget the pause")
                .then(delete(api, MemoryRelief.statusObject(namespace), "forget memory relief's moves"));
    }

    private static Plan delete(Api api, ObjectRef ref, String reason) {
        return api.find(ref)
                .map(found -> Plan.of(new Step.Delete(ref, Precondition.of(found), reason)))
                .orElse(Plan.EMPTY);
    }
}
