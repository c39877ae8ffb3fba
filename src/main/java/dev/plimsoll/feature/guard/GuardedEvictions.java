package dev.plimsoll.feature.guard;

import dev.plimsoll.admission.Admission;
import dev.plimsoll.eviction.EvictionGuard;
import dev.plimsoll.model.PodInfo;
import jakarta.enterprise.context.ApplicationScoped;

/** Tells the eviction path which pods a guard has a say in. */
@ApplicationScoped
class GuardedEvictions implements EvictionGuard {
    private final Guards guards;
    private final Admission admission;

    GuardedEvictions(Guards guards, Admission admission) {
        this.guards = guards;
        this.admission = admission;
    }

    @Override
    public boolean mayCover(PodInfo pod) {
        Guards.Protection protection = guards.protection(pod);
        return !guards.known()
                || (!protection.guards().isEmpty() && protection.exemption().isEmpty());
    }

    @Override
    public boolean askedAbout(PodInfo pod) {
        return guards.known() && admission.path(GuardFeature.NAME).provenIn(pod.namespace());
    }
}
