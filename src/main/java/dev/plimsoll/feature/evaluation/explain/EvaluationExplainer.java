package dev.plimsoll.feature.evaluation.explain;

import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.PolicySummary;
import dev.plimsoll.feature.evaluation.PolicyMetadata;
import dev.plimsoll.feature.evaluation.PolicyOutcome;
import dev.plimsoll.feature.evaluation.PolicyStore;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.text.Names;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What this replica has made of each Classifier, HealthCheck and EventSource. */
@ApplicationScoped
public class EvaluationExplainer implements Explainer {
    private final PolicyStore store;

    EvaluationExplainer(PolicyStore store) {
        this.store = store;
    }

    @Override
    public Optional<List<PolicySummary>> policies(ClusterSnapshot cluster) {
        return Optional.of(store.handled().stream().map(this::summary).toList());
    }

    /** Its policies can be many, and would bury the others. */
    @Override
    public int order() {
        return 1;
    }

    private PolicySummary summary(PolicyMetadata policy) {
        PolicyKey id = policy.id();
        PolicyOutcome outcome = store.outcome(policy);
        List<String> parts = new ArrayList<>(List.of(outcome.summary()));
        boolean wrong = outcome instanceof PolicyOutcome.Failed;
        String state = wrong ? "Failed" : "Pending";
        if (outcome instanceof PolicyOutcome.Succeeded done) {
            state = id.kind() == PolicyKind.HEALTH_CHECK ? "Passing" : "Evaluated";
            if (!done.result().degraded().isEmpty()) {
                wrong = true;
                state = "Degraded";
                parts.add("degraded: " + Names.few(done.result().degraded()));
            }
        }
        if (policy.brake()) {
            parts.add("can put the brake on");
        }
        store.tracked(policy).ifPresent(tracked -> parts.addAll(tracked.warnings()));
        return new PolicySummary(id.kind().toString(), id.name(), state, wrong, String.join("; ", parts));
    }
}
