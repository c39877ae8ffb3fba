package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import java.util.List;

/**
 * The state of a policy in this process.
 *
 * @param summary the result in a few words, or why there is none
 * @param degraded the objects that a HealthCheck calls Degraded
 * @param brake whether it is a HealthCheck that is labelled for the brake
 */
public record PolicyState(
        PolicyKind kind,
        String name,
        Stage stage,
        String summary,
        List<String> degraded,
        List<String> warnings,
        boolean brake) {
    public enum Stage {
        /** Not yet evaluated since it last changed. */
        PENDING,
        EVALUATED,
        /** The last evaluation failed, or a HealthCheck selects a kind that is not served. */
        FAILED
    }
}
