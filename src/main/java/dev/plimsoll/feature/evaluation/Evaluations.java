package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.ClassifierMatch.Answer;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Optional;

/** What the Classifiers say now, for other features. Every replica evaluates, so any can answer; nothing here does I/O. */
@ApplicationScoped
public class Evaluations {
    private final PolicyStore store;

    Evaluations(PolicyStore store) {
        this.store = store;
    }

    public ClassifierMatch classifier(String name) {
        PolicyKey id = new PolicyKey(PolicyKind.CLASSIFIER, name);
        if (!store.kinds().contains(id.kind()) || !store.watch(id.kind()).current()) {
            return new ClassifierMatch(Answer.UNKNOWN, "Classifiers have not been read");
        }
        Optional<PolicyMetadata> policy = store.stored(id).filter(store::handles);
        if (policy.isEmpty()) {
            return new ClassifierMatch(Answer.UNKNOWN, "there is no " + id);
        }
        PolicyOutcome outcome = store.outcome(policy.get());
        if (outcome instanceof PolicyOutcome.Succeeded done) {
            return new ClassifierMatch(done.result().matches() ? Answer.YES : Answer.NO, id + " " + outcome.summary());
        }
        String why =
                outcome instanceof PolicyOutcome.Failed ? "fails: " + outcome.summary() : "has not been evaluated yet";
        return new ClassifierMatch(Answer.UNKNOWN, id + " " + why);
    }

    /** Runs after any change of a policy or of its outcome, on a thread that must not be held up. */
    public void onChange(Runnable action) {
        store.listen(action);
    }
}
