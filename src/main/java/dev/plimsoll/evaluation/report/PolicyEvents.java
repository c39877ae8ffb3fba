package dev.plimsoll.evaluation.report;

import dev.plimsoll.evaluation.PolicyStore;
import dev.plimsoll.evaluation.policy.PolicyId;
import dev.plimsoll.plan.Events;
import jakarta.inject.Singleton;

/** Warnings on policies. Upstream's schemas give a policy no status for them, so they are Events. */
@Singleton
public final class PolicyEvents {
    private final PolicyStore store;
    private final Events events;

    PolicyEvents(PolicyStore store, Events events) {
        this.store = store;
        this.events = events;
    }

    /** Call it for as long as the problem lasts. */
    public void warn(PolicyId id, String reason, String message) {
        store.stored(id)
                .ifPresent(policy -> events.holds(
                        Publisher.SOURCE,
                        new Events.Event(id.ref(), policy.version().uid(), true, reason, message)));
    }
}
