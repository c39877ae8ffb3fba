package dev.plimsoll.feature.evaluation;

import dev.plimsoll.feature.evaluation.policy.CompiledPolicy;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One revision of a policy, with its latest outcome. A new revision starts afresh, so none is ever stale. */
public final class TrackedPolicy {
    private final PolicyMetadata stored;
    private volatile @Nullable CompiledPolicy policy;
    private volatile @Nullable CompiledPolicy predecessor;
    private volatile PolicyOutcome outcome = new PolicyOutcome.Pending();

    TrackedPolicy(PolicyMetadata stored, @Nullable TrackedPolicy before) {
        this.stored = stored;
        predecessor = before != null && before.user().equals(stored.user())
                ? before.watchedFor().orElse(null)
                : null;
    }

    public PolicyKey id() {
        return stored.id();
    }

    public String revision() {
        return stored.revision();
    }

    public String user() {
        return stored.user();
    }

    /** Empty unless it has been compiled. */
    public Optional<CompiledPolicy> policy() {
        return Optional.ofNullable(policy);
    }

    /** Until it is compiled the last revision's watches stay open, so that an edit does not list everything again. */
    public Optional<CompiledPolicy> watchedFor() {
        CompiledPolicy before = predecessor;
        return policy().or(() -> Optional.ofNullable(before));
    }

    public void setPolicy(@Nullable CompiledPolicy compiled) {
        policy = compiled;
        predecessor = null;
    }

    public PolicyOutcome outcome() {
        return outcome;
    }

    /** Returns whether that is news. */
    public boolean record(PolicyOutcome next) {
        boolean news = !next.equals(outcome);
        outcome = next;
        return news;
    }

    /** Redacted. */
    public List<String> warnings() {
        return Stream.concat(
                        policy().stream().flatMap(compiled -> compiled.warnings().stream()),
                        outcome instanceof PolicyOutcome.Succeeded done ? done.warnings().stream() : Stream.empty())
                .map(PolicyProblem::redacted)
                .toList();
    }
}
