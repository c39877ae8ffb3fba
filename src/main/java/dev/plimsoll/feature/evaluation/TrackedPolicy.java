package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.Policy;
import dev.plimsoll.feature.evaluation.policy.PolicyId;
import dev.plimsoll.feature.evaluation.result.Problem;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One revision of a policy, with its latest outcome. A new revision starts afresh, so none is ever stale. */
public final class TrackedPolicy {
    private final StoredPolicy stored;
    private volatile @Nullable Policy policy;
    private volatile @Nullable Policy predecessor;
    private volatile Evaluated outcome = new Evaluated.Pending();

    TrackedPolicy(StoredPolicy stored, @Nullable TrackedPolicy before) {
        this.stored = stored;
        predecessor = before != null && before.user().equals(stored.user())
                ? before.watchedFor().orElse(null)
                : null;
    }

    public PolicyId id() {
        return stored.id();
    }

    public String revision() {
        return stored.revision();
    }

    public String user() {
        return stored.user();
    }

    /** Empty unless it has been compiled. */
    public Optional<Policy> policy() {
        return Optional.ofNullable(policy);
    }

    /** Until it is compiled the last revision's watches stay open, so that an edit does not list everything again. */
    public Optional<Policy> watchedFor() {
        Policy before = predecessor;
        return policy().or(() -> Optional.ofNullable(before));
    }

    public void setPolicy(@Nullable Policy compiled) {
        policy = compiled;
        predecessor = null;
    }

    public Evaluated outcome() {
        return outcome;
    }

    /** Returns whether that is news. */
    public boolean record(Evaluated next) {
        boolean news = !next.equals(outcome);
        outcome = next;
        return news;
    }

    /** Redacted. */
    public List<String> warnings() {
        return Stream.concat(
                        policy().stream().flatMap(compiled -> compiled.warnings().stream()),
                        outcome instanceof Evaluated.Succeeded done ? done.warnings().stream() : Stream.empty())
                .map(Problem::redacted)
                .toList();
    }
}
