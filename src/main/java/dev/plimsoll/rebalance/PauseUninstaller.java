package dev.plimsoll.rebalance;

import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.Brake;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Precondition;
import dev.plimsoll.plan.Step;
import dev.plimsoll.plan.Uninstaller;
import jakarta.enterprise.context.ApplicationScoped;

/** Removes the pause, which no manifest lists, so that a later install does not start with the brake on. */
@ApplicationScoped
class PauseUninstaller implements Uninstaller {
    @Override
    public Plan plan(Api api, String namespace) {
        ObjectRef pause = Brake.pauseObject(namespace);
        return api.find(pause)
                .map(found -> Plan.of(new Step.Delete(pause, Precondition.of(found), "forget the pause")))
                .orElse(Plan.EMPTY);
    }
}
