package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.runtime.loop.BrakeCause;
import dev.plimsoll.runtime.watch.Watch;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Optional;

/** Holds the brake while a HealthCheck labelled for it is Degraded, or has no present result in this process. */
@ApplicationScoped
class HealthBrake implements BrakeCause {
    private final PolicyStore store;

    HealthBrake(PolicyStore store) {
        this.store = store;
    }

    /** Even when evaluation is off, so that a check that nothing evaluates holds the brake. */
    @Override
    public void start() {
        store.watch(PolicyKind.HEALTH_CHECK).start();
    }

    @Override
    public List<String> brakeReasons() {
        boolean evaluating = store.kinds().contains(PolicyKind.HEALTH_CHECK);
        Watch<PolicyMetadata> checks = store.watch(PolicyKind.HEALTH_CHECK);
        // An installation without evaluation need not be allowed to see HealthChecks.
        if (!checks.current() && (evaluating || checks.state() != Watch.State.FORBIDDEN)) {
            return List.of("it is not known which HealthChecks are labelled for the brake");
        }
        return checks.values().stream()
                .filter(check -> check.brake() && !check.terminating())
                .flatMap(check -> (evaluating
                                ? reason(store.outcome(check))
                                : Optional.of("is not evaluated, as the evaluation feature is off"))
                        .map(reason -> check.id() + " " + reason).stream())
                .sorted()
                .toList();
    }

    private static Optional<String> reason(PolicyOutcome outcome) {
        if (outcome instanceof PolicyOutcome.Succeeded done) {
            return done.result().degraded().isEmpty() ? Optional.empty() : Optional.of("is Degraded");
        }
        return Optional.of(
                outcome instanceof PolicyOutcome.Failed ? "cannot be evaluated" : "has not been evaluated yet");
    }
}
