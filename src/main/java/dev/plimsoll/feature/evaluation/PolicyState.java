package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * How a policy stands in this process.
 *
 * @param summary the result in a few words, or why there is none
 * @param degraded the objects that a HealthCheck calls Degraded
 * @param brake whether it is a HealthCheck that works the brake
 */
@RegisterForReflection
public record PolicyState(
        PolicyKind kind,
        String name,
        Stage stage,
        String summary,
        List<String> degraded,
        List<String> warnings,
        boolean brake) {
    @RegisterForReflection
    public enum Stage {
        /** Not yet evaluated as it now stands. */
        PENDING,
        EVALUATED,
        /** The last evaluation failed, or a HealthCheck selects a kind that is not served. */
        FAILED
    }
}
