package dev.plimsoll.evaluation;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.evaluation.policy.Policy;
import dev.plimsoll.script.ScriptLimits;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One revision of a policy, compiled, with its latest outcome. A new revision starts afresh, so none is ever stale. */
final class TrackedPolicy {
    private final String revision;
    private final String user;
    private @Nullable Policy policy;
    private volatile Evaluated outcome = new Evaluated.Pending();

    TrackedPolicy(StoredPolicy stored, ScriptLimits limits) {
        revision = stored.revision();
        user = stored.user();
        try {
            policy = Policy.compile(stored.id().kind(), stored.spec(), limits);
        } catch (RuntimeException | StackOverflowError e) {
            outcome = new Evaluated.Failed(requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    String revision() {
        return revision;
    }

    String user() {
        return user;
    }

    /** Empty if it does not compile, which only a new revision can mend. */
    Optional<Policy> policy() {
        return Optional.ofNullable(policy);
    }

    Evaluated outcome() {
        return outcome;
    }

    /** Returns whether that is news. */
    boolean record(Evaluated next) {
        boolean news = !next.equals(outcome);
        outcome = next;
        return news;
    }

    List<String> warnings() {
        return policy().map(Policy::warnings).orElse(List.of());
    }
}
