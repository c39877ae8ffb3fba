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
    private final PolicyMetadata metadata;
    private volatile @Nullable CompiledPolicy policy;
    private volatile @Nullable CompiledPolicy predecessor;
    private volatile PolicyOutcome outcome = new PolicyOutcome.Pending();

    TrackedPolicy(PolicyMetadata metadata, @Nullable TrackedPolicy before) {
        this.metadata = metadata;
        if (before != null && before.metadata.user().equals(metadata.user())) {
            predecessor = before.watchedFor().orElse(null);
        }
    }

    public PolicyKey id() {
        return metadata.id();
    }

    /** As it was when this revision was first seen. */
    public PolicyMetadata metadata() {
        return metadata;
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

    /** Returns whether it differs from the last one. */
    public boolean record(PolicyOutcome next) {
        boolean changed = !next.equals(outcome);
        outcome = next;
        return changed;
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
