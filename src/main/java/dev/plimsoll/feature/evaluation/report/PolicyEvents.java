package dev.plimsoll.feature.evaluation.report;

import dev.plimsoll.decide.Reason;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.feature.evaluation.PolicyStore;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import jakarta.inject.Singleton;

/** Warnings on policies. Upstream's schemas give a policy no status for them, so they are Events. */
@Singleton
public final class PolicyEvents {
    private final PolicyStore store;
    private final DecisionStream decisionStream;

    PolicyEvents(PolicyStore store, DecisionStream decisionStream) {
        this.store = store;
        this.decisionStream = decisionStream;
    }

    /** Call it for as long as the problem lasts. */
    public void warn(PolicyKey id, String reason, String message) {
        store.stored(id)
                .ifPresent(policy -> decisionStream.holds(
                        ReportWriter.SOURCE,
                        new Reason(id.ref(), policy.version().uid(), true, reason, message)));
    }
}
