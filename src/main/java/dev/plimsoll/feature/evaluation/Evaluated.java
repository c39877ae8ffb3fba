package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.evaluation.result.Problem;
import dev.plimsoll.feature.evaluation.result.Result;
import java.util.List;
import java.util.Optional;

/** How a policy's latest evaluation ended. */
public sealed interface Evaluated {
    record Pending() implements Evaluated {}

    /** The warnings are those that hold for this result only. */
    record Succeeded(Result result, List<Problem> warnings) implements Evaluated {}

    /** The report keeps its last result, unless there is one that belongs in it all the same. */
    record Failed(Problem problem, Optional<Result> reported) implements Evaluated {
        public Failed(Problem problem) {
            this(problem, Optional.empty());
        }
    }

    /**
     * A kind that is not served has no objects, and Classifiers and EventSources are written to wait for one. But a
     * HealthCheck that can see nothing must not pass. Its report still gets the result, as Sveltos expects.
     */
    static Evaluated of(PolicyKind kind, Result result, List<Problem> unserved) {
        return kind == PolicyKind.HEALTH_CHECK && !unserved.isEmpty()
                ? new Failed(unserved.get(0), Optional.of(result))
                : new Succeeded(result, unserved.stream().limit(1).toList());
    }

    /** The result to put in the report. */
    default Optional<Result> reported() {
        return this instanceof Succeeded done ? Optional.of(done.result()) : Optional.empty();
    }
}
