package dev.plimsoll.feature.evaluation.controller;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.feature.evaluation.Evaluated;
import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.feature.evaluation.MemoryBudget;
import dev.plimsoll.feature.evaluation.PolicyStore;
import dev.plimsoll.feature.evaluation.TrackedPolicy;
import dev.plimsoll.feature.evaluation.policy.Candidate;
import dev.plimsoll.feature.evaluation.policy.Inventory;
import dev.plimsoll.feature.evaluation.policy.KubernetesVersion;
import dev.plimsoll.feature.evaluation.policy.Policy;
import dev.plimsoll.feature.evaluation.policy.PolicyId;
import dev.plimsoll.feature.evaluation.policy.PolicySettings;
import dev.plimsoll.feature.evaluation.policy.Selector;
import dev.plimsoll.feature.evaluation.queue.EvaluationQueue;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.Problem;
import dev.plimsoll.feature.evaluation.result.Result;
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

    private record Caches(SharedWatches watches, ServerVersion server, List<Problem> unserved) implements Inventory {
        @Override
        public List<Candidate> objects(Selector selector) {
            return watches.objects(selector, unserved::add);
        }

        @Override
        public KubernetesVersion version() {
            return server.require();
        }
    }

    private final PolicyStore store;
    private final SharedWatches watches;
    private final ServerVersion version;
    private final EvaluationQueue queue;
    private final PolicySettings settings;
    private final Duration timeout;
    private final MemoryBudget<PolicyId> memory;
    private final MeterRegistry meters;
    private final Consumer<PolicyId> onNews;
    private final Runnable onNewSelectors;

    Evaluator(
            PolicyStore store,
            SharedWatches watches,
            ServerVersion version,
            EvaluationQueue queue,
            EvaluationOptions options,
            MeterRegistry meters,
            Consumer<PolicyId> onNews,
            Runnable onNewSelectors) {
        this.store = store;
        this.watches = watches;
        this.version = version;
        this.queue = queue;
        settings = options.policySettings();
        timeout = options.evaluationTimeout();
        memory = new MemoryBudget<>(options.policyMemory());
        this.meters = meters;
        this.onNews = onNews;
        this.onNewSelectors = onNewSelectors;
    }

    /** Throws if the policy should be tried again later, with a message that is fit for the log. */
    void evaluate(PolicyId id) {
        TrackedPolicy tracked = store.tracked().get(id);
        if (tracked == null) {
            memory.release(id);
            meters.find(COUNTER).tags(tags(id)).meters().forEach(meters::remove);
            return;
        }
        List<String> warned = tracked.outcome() instanceof Evaluated.Pending ? List.of() : tracked.warnings();
        long start = System.nanoTime();
        Optional<Evaluated> outcome = attempt(tracked);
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
        if (tracked.outcome() instanceof Evaluated.Failed failed) {
            throw new IllegalStateException(failed.problem().forEveryone());
        }
    }

    /** Empty while a cache is loading. */
    private Optional<Evaluated> attempt(TrackedPolicy tracked) {
        Caches caches = new Caches(watches, version, new ArrayList<>());
        try {
            return tracked.policy()
                    .or(() -> compile(tracked))
                    .map(policy -> Evaluated.of(tracked.id().kind(), policy.evaluate(caches), caches.unserved()));
        } catch (NotLoadedException e) {
            return Optional.empty();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            // Whatever went wrong, the last outcome must not go on standing for the present.
            return Optional.of(new Evaluated.Failed(problem(tracked.id(), e)));
        }
    }

    private Problem problem(PolicyId id, Throwable failure) {
        if (queue.overdue(id)) {
            return Problem.of(
                    "spec",
                    "its scripts were stopped after " + Durations.format(timeout)
                            + " in all (set by --script-timeout); select fewer objects");
        } else if (failure instanceof PolicyException known) {
            return known.problem();
        } else if (failure instanceof ApiException refusal) {
            return Problem.of("spec", "cannot be read: " + refusal.getMessage());
        }
        return new Problem(failure.toString(), failure.getClass().getName());
    }

    /** Here and not in the control loop, so that a script that is slow to compile holds up no other policy. */
    private Optional<Policy> compile(TrackedPolicy tracked) {
        Optional<JsonNode> spec = store.readSpec(tracked);
        if (spec.isEmpty()) {
            return Optional.empty();
        }
        Policy policy = null;
        try {
            policy = Policy.compile(tracked.id().kind(), spec.get(), settings);
        } finally {
            tracked.setPolicy(policy);
            onNewSelectors.run();
        }
        account(tracked);
        return tracked.policy();
    }

    private void finish(TrackedPolicy tracked, Evaluated outcome) {
        PolicyId id = tracked.id();
        meters.counter(COUNTER, tags(id).and("result", outcome instanceof Evaluated.Failed ? "failed" : "done"))
                .increment();
        boolean news = tracked.record(outcome);
        account(tracked);
        if (news) {
            onNews.accept(id);
        }
        if (outcome.reported().map(Result::again).orElse(false)) {
            queue.requestAfter(id, AGAIN);
        }
    }

    private void account(TrackedPolicy tracked) {
        long bytes = tracked.policy()
                        .map(policy -> BYTES_PER_POLICY + policy.bytes())
                        .orElse(0L)
                + tracked.outcome().reported().map(Result::bytes).orElse(0L);
        memory.set(tracked.id(), bytes).stream()
                .map(store.tracked()::get)
                .filter(Objects::nonNull)
                .forEach(this::evict);
    }

    private void evict(TrackedPolicy tracked) {
        Problem problem = Problem.of(
                "spec",
                "the compiled policy and its result do not fit the " + memory
                        + " that all policies share (a twelfth of the heap); make it smaller, or raise -Xmx");
        LOG.warnf("%s: %s", tracked.id(), problem.redacted());
        tracked.setPolicy(null);
        onNewSelectors.run();
        if (tracked.record(new Evaluated.Failed(problem))) {
            onNews.accept(tracked.id());
        }
        queue.requestAfter(tracked.id(), AFTER_EVICTION);
    }

    private static Tags tags(PolicyId id) {
        return Tags.of("kind", id.kind().toString(), "policy", id.name());
    }
}
