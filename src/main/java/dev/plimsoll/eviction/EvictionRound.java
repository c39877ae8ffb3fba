package dev.plimsoll.eviction;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Carries out evictions: for each a dry run, then the stored record, and only then the eviction. For one thread. */
public final class EvictionRound {
    private final EvictingFeature feature;
    private final ClusterSnapshot cluster;
    private final BooleanSupplier stopped;
    private final Map<String, Instant> refusals;
    private final Writer writer;
    private final DecisionStream decisions;
    private final Clock clock;
    private boolean changed;

    EvictionRound(
            EvictingFeature feature,
            ClusterSnapshot cluster,
            BooleanSupplier stopped,
            Map<String, Instant> refusals,
            Writer writer,
            DecisionStream decisions,
            Clock clock) {
        this.feature = feature;
        this.cluster = cluster;
        this.stopped = stopped;
        this.refusals = refusals;
        this.writer = writer;
        this.decisions = decisions;
        this.clock = clock;
    }

    /** Returns whether a pod was evicted or refused, so that deciding again on the same snapshot gives something else. */
    public boolean carryOut(List<Evict> evictions) {
        changed = false;
        Set<String> failedNodes = new HashSet<>();
        for (Evict eviction : evictions) {
            String node = eviction.pod().nodeName();
            if (!failedNodes.contains(node) && !(allowed(eviction) && recordAndEvict(eviction))) {
                failedNodes.add(node);
            }
        }
        return changed;
    }

    /** By dry runs, as a real eviction that a guard denies would start its {@code maxWait}. The pod's own is the last. */
    private boolean allowed(Evict eviction) {
        List<PodInfo> pods = new ArrayList<>(eviction.countsOn());
        if (!eviction.pod().equals(Iterables.getLast(pods, null))) {
            pods.add(eviction.pod());
        }
        for (PodInfo pod : pods) {
            if (stopped.getAsBoolean()) {
                return false;
            }
            Outcome outcome = writer.rehearse(new Step.Evict(pod.ref(), pod.uid(), ""));
            if (!outcome.done()) {
                refused(eviction.requester(), pod, outcome);
                return false;
            }
        }
        return true;
    }

    /** The record comes first, so that after a crash the rate limit counts one eviction too many rather than too few. */
    private boolean recordAndEvict(Evict eviction) {
        String requester = eviction.requester();
        EvictionHistory before = feature.history(requester);
        if (stopped.getAsBoolean() || !feature.store(requester, before.with(eviction.move(clock.instant())))) {
            return false;
        }
        boolean evicted = !stopped.getAsBoolean() && evict(eviction);
        if (!evicted) {
            feature.store(requester, before);
        }
        changed |= evicted;
        return evicted;
    }

    /** False only if the pod is known to be still there. */
    private boolean evict(Evict eviction) {
        PodInfo pod = eviction.pod();
        Outcome outcome = writer.ensure(feature.name(), Plan.of(new Step.Evict(pod.ref(), pod.uid(), eviction.why())))
                .get(0);
        ApiException error = outcome.error();
        if (outcome.done()) {
            announce(eviction);
        } else if (error != null && error.code() != 0 && error.code() < 500) {
            refused(eviction.requester(), pod, outcome);
            return false;
        }
        // Without a clear answer it may have happened, and one pod too few is better than one too many. Under --dry-run
        // it counts as gone, so that the log shows the real choice and no more.
        return true;
    }

    private void announce(Evict eviction) {
        PodInfo pod = eviction.pod();
        NodeInfo node = cluster.node(pod.nodeName()).orElseThrow();
        String because = " because " + eviction.why();
        feature.count(eviction.requester(), "evicted");
        decisions.acted(
                feature.name(), eviction, new Reason(pod.ref(), pod.uid(), false, "Evicted", "Evicted" + because));
        String message = "Evicted " + pod.ref().key() + because;
        decisions.happened(feature.name(), new Reason(node.ref(), node.uid(), false, "PodEvicted", message));
    }

    private void refused(String requester, PodInfo pod, Outcome outcome) {
        changed = true;
        boolean news = refusals.put(pod.uid(), clock.instant()) == null;
        // Otherwise the pod has gone, or been replaced under its name.
        if (outcome.result() == Outcome.Result.FAILED) {
            feature.count(requester, "denied");
            if (news) {
                boolean fault = requireNonNull(outcome.error()).code() != 429;
                String message = "Stays on node " + pod.nodeName() + ": " + outcome.problem();
                decisions.happened(feature.name(), new Reason(pod.ref(), pod.uid(), fault, "EvictionSkipped", message));
            }
        }
    }
}
