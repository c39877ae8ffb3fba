package dev.plimsoll.feature.evaluation.explain;

import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.PolicySummary;
import dev.plimsoll.feature.evaluation.Evaluations;
import dev.plimsoll.feature.evaluation.PolicyState;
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
    private final Evaluations evaluations;

    EvaluationExplainer(Evaluations evaluations) {
        this.evaluations = evaluations;
    }

    @Override
    public Optional<List<PolicySummary>> policies(ClusterSnapshot cluster) {
        return Optional.of(evaluations.policies().stream()
                .map(EvaluationExplainer::summary)
                .toList());
    }

    /** Its policies can be many, and would bury the others. */
    @Override
    public int order() {
        return 1;
    }

    private static PolicySummary summary(PolicyState policy) {
        boolean degraded = !policy.degraded().isEmpty();
        String state =
                switch (policy.stage()) {
                    case PENDING -> "Pending";
                    case FAILED -> "Failed";
                    case EVALUATED ->
                        degraded ? "Degraded" : policy.kind() == PolicyKind.HEALTH_CHECK ? "Passing" : "Evaluated";
                };
        List<String> parts = new ArrayList<>(List.of(policy.summary()));
        if (degraded) {
            parts.add("degraded: " + Names.few(policy.degraded()));
        }
        if (policy.brake()) {
            parts.add("can put the brake on");
        }
        parts.addAll(policy.warnings());
        return new PolicySummary(
                policy.kind().toString(),
                policy.name(),
                state,
                degraded || policy.stage() == PolicyState.Stage.FAILED,
                String.join("; ", parts));
    }
}
