package dev.plimsoll.feature.evaluation.controller;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.feature.evaluation.EvaluationMemory;
import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.feature.evaluation.PolicyOutcome;
import dev.plimsoll.feature.evaluation.PolicyStore;
import dev.plimsoll.feature.evaluation.TrackedPolicy;
import dev.plimsoll.feature.evaluation.policy.CompiledPolicy;
import dev.plimsoll.feature.evaluation.policy.PolicyInput;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicySettings;
import dev.plimsoll.feature.evaluation.queue.EvaluationQueue;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.feature.evaluation.watch.NotLoadedException;
import dev.plimsoll.feature.evaluation.watch.SharedWatches;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.runtime.kube.ApiException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Compiles and runs one policy against the shared caches, and records how that went. */
final class Evaluator {
    private static final Logger LOG = Logger.getLogger(Evaluator.class);
    private static final Duration AGAIN = Duration.ofSeconds(10);
    private static final Duration AFTER_EVICTION = Duration.ofMinutes(1);
    private static final int BYTES_PER_POLICY = 4096;
    private static final String COUNTER = "plimsoll.evaluations";

    private final PolicyStore store;
    private final SharedWatches watches;
    private final ServerVersion version;
    private final EvaluationQueue queue;
    private final PolicySettings settings;
    private final Duration timeout;
    private final EvaluationMemory<PolicyKey> memory;
    private final MeterRegistry meters;
    private final Consumer<PolicyKey> onNewOutcome;
    private final Runnable onNewSelectors;

    Evaluator(
            PolicyStore store,
            SharedWatches watches,
            ServerVersion version,
            EvaluationQueue queue,
            EvaluationOptions options,
            MeterRegistry meters,
            Consumer<PolicyKey> onNewOutcome,
            Runnable onNewSelectors) {
        this.store = store;
        this.watches = watches;
        this.version = version;
        this.queue = queue;
        settings = options.policySettings();
        timeout = options.evaluationTimeout();
        memory = new EvaluationMemory<>(options.policyMemory());
        this.meters = meters;
        this.onNewOutcome = onNewOutcome;
        this.onNewSelectors = onNewSelectors;
    }

    /** Throws if the policy should be tried again later, with a message that is fit for the log. */
    void evaluate(PolicyKey id) {
        TrackedPolicy tracked = store.tracked().get(id);
        if (tracked == null) {
            memory.release(id);
            meters.find(COUNTER).tags(tags(id)).meters().forEach(meters::remove);
            return;
        }
        List<String> warned = tracked.outcome() instanceof PolicyOutcome.Pending ? List.of() : tracked.warnings();
        long start = System.nanoTime();
        Optional<PolicyOutcome> outcome = attempt(tracked);
        // An edit or a deletion stopped it, and has queued the policy again.
        if (outcome.isEmpty() || (Thread.interrupted() && !queue.overdue(id))) {
            return;
        }
        meters.timer("plimsoll.evaluation", "kind", id.kind().toString())
                .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
        finish(tracked, outcome.get());
        tracked.warnings().stream()
                .filter(warning -> !warned.contains(warning))
                .forEach(warning -> LOG.warnf("%s: %s", id, warning));
        if (tracked.outcome() instanceof PolicyOutcome.Failed failed) {
            throw new IllegalStateException(failed.problem().forEveryone());
        }
    }

    /** Empty while a cache is loading. */
    private Optional<PolicyOutcome> attempt(TrackedPolicy tracked) {
        List<PolicyProblem> unserved = new ArrayList<>();
        PolicyInput input = new PolicyInput(selector -> watches.objects(selector, unserved::add), version::require);
        try {
            return tracked.policy()
                    .or(() -> compile(tracked))
                    .map(policy -> PolicyOutcome.of(tracked.id().kind(), policy.evaluate(input), unserved));
        } catch (NotLoadedException e) {
            return Optional.empty();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            // Whatever went wrong, the last outcome must not be taken for the current one.
            return Optional.of(new PolicyOutcome.Failed(problem(tracked.id(), e)));
        }
    }

    private PolicyProblem problem(PolicyKey id, Throwable failure) {
        if (queue.overdue(id)) {
            return PolicyProblem.of(
                    "spec",
                    "its scripts were stopped after " + Durations.format(timeout)
                            + " in all (set by --script-timeout); select fewer objects");
        } else if (failure instanceof PolicyException known) {
            return known.problem();
        } else if (failure instanceof ApiException refusal) {
            return PolicyProblem.of("spec", "cannot be read: " + refusal.getMessage());
        }
        return new PolicyProblem(failure.toString(), failure.getClass().getName());
    }

    /** Here and not in the control loop, so that a script that is slow to compile holds up no other policy. */
    private Optional<CompiledPolicy> compile(TrackedPolicy tracked) {
        Optional<JsonNode> spec = store.readSpec(tracked.metadata());
        if (spec.isEmpty()) {
            return Optional.empty();
        }
        CompiledPolicy policy = null;
        try {
            policy = CompiledPolicy.compile(tracked.id().kind(), spec.get(), settings);
        } finally {
            tracked.setPolicy(policy);
            onNewSelectors.run();
        }
        account(tracked);
        return tracked.policy();
    }

    private void finish(TrackedPolicy tracked, PolicyOutcome outcome) {
        PolicyKey id = tracked.id();
        meters.counter(COUNTER, tags(id).and("result", outcome instanceof PolicyOutcome.Failed ? "failed" : "done"))
                .increment();
        boolean changed = tracked.record(outcome);
        account(tracked);
        if (changed) {
            onNewOutcome.accept(id);
        }
        if (outcome.reported().map(PolicyResult::again).orElse(false)) {
            queue.requestAfter(id, AGAIN);
        }
    }

    private void account(TrackedPolicy tracked) {
        long bytes = tracked.policy()
                        .map(policy -> BYTES_PER_POLICY + policy.bytes())
                        .orElse(0L)
                + tracked.outcome().reported().map(PolicyResult::bytes).orElse(0L);
        memory.set(tracked.id(), bytes).stream()
                .map(store.tracked()::get)
                .filter(Objects::nonNull)
                .forEach(this::evict);
    }

    private void evict(TrackedPolicy tracked) {
        PolicyProblem problem = PolicyProblem.of(
                "spec",
                "the compiled policy and its result do not fit the " + memory
                        + " that all policies share (a twelfth of the heap); make it smaller, or raise -Xmx");
        LOG.warnf("%s: %s", tracked.id(), problem.redacted());
        tracked.setPolicy(null);
        onNewSelectors.run();
        if (tracked.record(new PolicyOutcome.Failed(problem))) {
            onNewOutcome.accept(tracked.id());
        }
        queue.requestAfter(tracked.id(), AFTER_EVICTION);
    }

    private static Tags tags(PolicyKey id) {
        return Tags.of("kind", id.kind().toString(), "policy", id.name());
    }
}
