package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;

/** Carries out one requester's evictions of a pass in the cluster, with their Events and metrics. */
final class LiveEvictor implements Evictor {
    /** Guards may take seconds to answer, and evictions must not go on from an old snapshot. */
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);

    @ApplicationScoped
    static class Factory {
        private final Snapshots snapshots;
        private final Leadership leadership;
        private final Writer writer;
        private final DecisionStream decisionStream;
        private final MeterRegistry meters;
        private final Clock clock;

        Factory(
                Snapshots snapshots,
                Leadership leadership,
                Writer writer,
                DecisionStream decisionStream,
                MeterRegistry meters,
                Clock clock) {
            this.snapshots = snapshots;
            this.leadership = leadership;
            this.writer = writer;
            this.decisionStream = decisionStream;
            this.meters = meters;
            this.clock = clock;
        }

        /** {@code store} keeps the requester's history, and says whether that worked. */
        Evictor start(Snapshot cluster, Predicate<EvictionHistory> store) {
            return new LiveEvictor(this, cluster, store);
        }
    }

    private final Factory shared;
    private final Snapshot cluster;
    private final Predicate<EvictionHistory> store;
    private final Instant deadline;

    private LiveEvictor(Factory shared, Snapshot cluster, Predicate<EvictionHistory> store) {
        this.shared = shared;
        this.cluster = cluster;
        this.store = store;
        deadline = shared.clock.instant().plus(LONGEST_ROUND);
    }

    @Override
    public Instant now() {
        return shared.clock.instant();
    }

    @Override
    public boolean stopped() {
        return now().isAfter(deadline)
                || !shared.leadership.leading()
                || shared.snapshots.hold().isPresent();
    }

    @Override
    public boolean dryRun(Requester requester, PodInfo pod) {
        Outcome outcome = shared.writer.rehearse(new Step.Evict(pod.ref(), pod.uid(), ""));
        if (outcome.result() == Outcome.Result.FAILED) {
            refused(requester, pod, outcome);
        }
        return outcome.done();
    }

    @Override
    public boolean store(EvictionHistory history) {
        return store.test(history);
    }

    @Override
    public boolean evict(Requester requester, PodInfo pod, String why) {
        Outcome outcome = shared.writer
                .ensure(RebalanceController.NAME, Plan.of(new Step.Evict(pod.ref(), pod.uid(), why)))
                .get(0);
        ApiException error = outcome.error();
        // Without a clear answer it may have happened, and one pod too few is better than one too many.
        if (error != null && (error.code() == 0 || error.code() >= 500)) {
            return true;
        } else if (outcome.result() == Outcome.Result.FAILED) {
            refused(requester, pod, outcome);
        } else if (outcome.done()) {
            count(requester, "evicted");
            NodeInfo node = requireNonNull(cluster.nodes().get(pod.nodeName()));
            event(new dev.plimsoll.decide.Reason(pod.ref(), pod.uid(), false, "Evicted", "Evicted because " + why));
            event(new dev.plimsoll.decide.Reason(
                    node.ref(),
                    node.uid(),
                    false,
                    "PodEvicted",
                    "Evicted " + pod.ref().key() + " because " + why));
        }
        // Under --dry-run the pod counts as gone, so that the log shows the real choice and no more.
        return outcome.done() || outcome.result() == Outcome.Result.SKIPPED;
    }

    private void refused(Requester requester, PodInfo pod, Outcome outcome) {
        count(requester, "denied");
        if (shared.snapshots.refused(pod)) {
            boolean fault = requireNonNull(outcome.error()).code() != 429;
            String message = "Stays on hot node " + pod.nodeName() + ": " + outcome.problem();
            event(new dev.plimsoll.decide.Reason(pod.ref(), pod.uid(), fault, "EvictionSkipped", message));
        }
    }

    private void event(dev.plimsoll.decide.Reason event) {
        shared.decisionStream.happened(RebalanceController.NAME, event);
    }

    private void count(Requester requester, String result) {
        shared.meters
                .counter("plimsoll.rebalance.evictions", "rebalancer", requester.name(), "result", result)
                .increment();
    }
}
