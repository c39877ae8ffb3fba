package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Optional;

/** What the policies say now, for other features. Every replica evaluates, so any can answer; nothing here does I/O. */
@ApplicationScoped
public class Evaluations {
    private final PolicyStore store;

    Evaluations(PolicyStore store) {
        this.store = store;
    }

    public ClassifierMatch classifier(String name) {
        PolicyKey id = new PolicyKey(PolicyKind.CLASSIFIER, name);
        if (!store.kinds().contains(id.kind()) || !store.watch(id.kind()).current()) {
            return new ClassifierMatch(ClassifierMatch.Answer.UNKNOWN, "Classifiers have not been read");
        }
        Optional<PolicyMetadata> policy = store.stored(id).filter(store::handles);
        if (policy.isEmpty()) {
            return new ClassifierMatch(ClassifierMatch.Answer.UNKNOWN, "there is no " + id);
        }
        PolicyOutcome outcome = store.outcome(policy.get());
        if (outcome instanceof PolicyOutcome.Succeeded done) {
            return new ClassifierMatch(
                    done.result().matches() ? ClassifierMatch.Answer.YES : ClassifierMatch.Answer.NO,
                    id + " " + done.result().summary());
        }
        return new ClassifierMatch(
                ClassifierMatch.Answer.UNKNOWN,
                id
                        + (outcome instanceof PolicyOutcome.Failed failed
                                ? " fails: " + failed.problem().forEveryone()
                                : " has not been evaluated yet"));
    }

    /** Runs after any change of a policy or of its outcome, on a thread that must not be held up. */
    public void onChange(Runnable action) {
        store.listen(action);
    }

    /** By kind, then name; empty when evaluation is off. */
    public List<PolicyState> policies() {
        return store.handled().stream().map(this::state).toList();
    }

    private PolicyState state(PolicyMetadata policy) {
        PolicyOutcome outcome = store.outcome(policy);
        if (outcome instanceof PolicyOutcome.Succeeded done) {
            return state(
                    policy,
                    PolicyState.Stage.EVALUATED,
                    done.result().summary(),
                    done.result().degraded());
        }
        return outcome instanceof PolicyOutcome.Failed failed
                ? state(policy, PolicyState.Stage.FAILED, failed.problem().forEveryone(), List.of())
                : state(policy, PolicyState.Stage.PENDING, "not evaluated yet", List.of());
    }

    private PolicyState state(PolicyMetadata policy, PolicyState.Stage stage, String summary, List<String> degraded) {
        List<String> warnings =
                store.tracked(policy).map(TrackedPolicy::warnings).orElse(List.of());
        return new PolicyState(
                policy.id().kind(), policy.id().name(), stage, summary, degraded, warnings, policy.brake());
    }
}
