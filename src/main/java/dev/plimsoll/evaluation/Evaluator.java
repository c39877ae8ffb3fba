package dev.plimsoll.evaluation;

import com.google.common.base.Utf8;
import dev.plimsoll.evaluation.policy.Candidate;
import dev.plimsoll.evaluation.policy.Inventory;
import dev.plimsoll.evaluation.policy.KubernetesVersion;
import dev.plimsoll.evaluation.policy.Policy;
import dev.plimsoll.evaluation.policy.PolicyException;
import dev.plimsoll.evaluation.policy.PolicyId;
import dev.plimsoll.evaluation.policy.Result;
import dev.plimsoll.evaluation.policy.Selector;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/** Runs one policy against the shared caches and records how that went. */
final class Evaluator implements Inventory {
    private static final Logger LOG = Logger.getLogger(Evaluator.class);
    private static final Duration AGAIN = Duration.ofSeconds(10);
    private static final String COUNTER = "plimsoll.evaluations";

    private final PolicyStore store;
    private final SharedWatches watches;
    private final ServerVersion version;
    private final EvaluationQueue queue;
    private final int maxReportSize;
    private final MeterRegistry meters;
    private final Consumer<PolicyId> onNews;

    Evaluator(
            PolicyStore store,
            SharedWatches watches,
            ServerVersion version,
            EvaluationQueue queue,
            int maxReportSize,
            MeterRegistry meters,
            Consumer<PolicyId> onNews) {
        this.store = store;
        this.watches = watches;
        this.version = version;
        this.queue = queue;
        this.maxReportSize = maxReportSize;
        this.meters = meters;
        this.onNews = onNews;
    }

    @Override
    public List<Candidate> objects(Selector selector) {
        return watches.objects(selector);
    }

    @Override
    public KubernetesVersion version() {
        return version.require();
    }

    void evaluate(PolicyId id) {
        TrackedPolicy tracked = store.tracked().get(id);
        if (tracked == null) {
            meters.find(COUNTER).tags(tags(id)).meters().forEach(meters::remove);
            return;
        }
        Policy policy = tracked.policy().orElse(null);
        if (policy == null) {
            if (tracked.outcome() instanceof Evaluated.Failed failed) {
                LOG.warnf("%s: %s", id, failed.problem());
            }
            onNews.accept(id);
            return;
        }
        List<String> warned = policy.warnings();
        boolean first = tracked.outcome() instanceof Evaluated.Pending;
        long start = System.nanoTime();
        Optional<Evaluated> outcome = attempt(policy);
        if (outcome.isEmpty()) {
            return;
        }
        meters.timer("plimsoll.evaluation", "kind", id.kind().toString())
                .record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
        policy.warnings().stream()
                .filter(warning -> first || !warned.contains(warning))
                .forEach(warning -> LOG.warnf("%s: %s", id, warning));
        finish(id, tracked, outcome.get());
    }

    /** Empty while a cache is loading. */
    private Optional<Evaluated> attempt(Policy policy) {
        try {
            Result result = policy.evaluate(this);
            int size = Utf8.encodedLength(result.fields().toString());
            return Optional.of(
                    size <= maxReportSize
                            ? new Evaluated.Succeeded(result)
                            : new Evaluated.Failed("the report would be " + size + " bytes, over --max-report-size ("
                                    + maxReportSize + "); report fewer objects, or turn collectResources off"));
        } catch (NotLoadedException e) {
            return Optional.empty();
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            // Whatever went wrong, the last outcome must not go on standing for the present.
            return Optional.of(
                    new Evaluated.Failed(e instanceof PolicyException ? String.valueOf(e.getMessage()) : e.toString()));
        }
    }

    private void finish(PolicyId id, TrackedPolicy tracked, Evaluated outcome) {
        meters.counter(COUNTER, tags(id).and("result", outcome instanceof Evaluated.Failed ? "failed" : "done"))
                .increment();
        if (tracked.record(outcome)) {
            onNews.accept(id);
        }
        if (outcome instanceof Evaluated.Failed failed) {
            throw new IllegalStateException(failed.problem());
        }
        if (outcome instanceof Evaluated.Succeeded done && done.result().again()) {
            queue.requestAfter(id, AGAIN);
        }
    }

    private static Tags tags(PolicyId id) {
        return Tags.of("kind", id.kind().toString(), "policy", id.name());
    }
}
