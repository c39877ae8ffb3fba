package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import java.util.List;
import java.util.Optional;

/** How a policy's latest evaluation ended. */
public sealed interface PolicyOutcome {
    record Pending() implements PolicyOutcome {}

    /** The warnings are those that hold for this result only. */
    record Succeeded(PolicyResult result, List<PolicyProblem> warnings) implements PolicyOutcome {}

    /** The report keeps its last result, unless there is one that belongs in it all the same. */
    record Failed(PolicyProblem problem, Optional<PolicyResult> reported) implements PolicyOutcome {
        public Failed(PolicyProblem problem) {
            this(problem, Optional.empty());
        }
    }

    /**
     * A kind that is not served has no objects, and Classifiers and EventSources are written to wait for one. But a
     * HealthCheck that can see nothing must not pass. Its report still gets the result, as Sveltos expects.
     */
    static PolicyOutcome of(PolicyKind kind, PolicyResult result, List<PolicyProblem> unserved) {
        return kind == PolicyKind.HEALTH_CHECK && !unserved.isEmpty()
                ? new Failed(unserved.get(0), Optional.of(result))
                : new Succeeded(result, unserved.stream().limit(1).toList());
    }

    /** The result in a few words, or why there is none. It quotes no object. */
    default String summary() {
        if (this instanceof Succeeded done) {
            return done.result().summary();
        }
        return this instanceof Failed failed ? failed.problem().forEveryone() : "not evaluated yet";
    }

    /** The result to put in the report. */
    default Optional<PolicyResult> reported() {
        return this instanceof Succeeded done ? Optional.of(done.result()) : Optional.empty();
    }
}
