package dev.plimsoll.feature.rebalance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.feature.guard.GuardFeature;
import dev.plimsoll.feature.guard.Guards;
import dev.plimsoll.feature.placement.Callers;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Takes {@link Snapshot}s of the live caches. No method does I/O. */
@ApplicationScoped
class Snapshots implements PodFacts {
    private static final int PERIODS_BETWEEN_DRY_RUNS = 3;

    private final ClusterState cluster;
    private final Placement placement;
    private final Callers callers;
    private final Guards guards;
    private final Admission admission;
    private final Brake brake;
    private final Settings settings;
    private final Clock clock;
    private final Supplier<Watch<ObjectNode>> rebalancers;
    /** When each pod's eviction was last refused. Only the leader knows. */
    private final Cache<String, Instant> refusals = CacheBuilder.newBuilder()
            .maximumSize(20_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    Snapshots(
            ClusterState cluster,
            Watches watches,
            Placement placement,
            Callers callers,
            Guards guards,
            Admission admission,
            Brake brake,
            Settings settings,
            Clock clock) {
        this.cluster = cluster;
        this.placement = placement;
        this.callers = callers;
        this.guards = guards;
        this.admission = admission;
        this.brake = brake;
        this.settings = settings;
        this.clock = clock;
        rebalancers = Suppliers.memoize(() -> watches.watch(Rebalancer.TYPE));
    }

    Watch<ObjectNode> rebalancers() {
        return rebalancers.get();
    }

    Snapshot take() {
        Optional<EvictionVerdict> hold = hold();
        Map<String, NodeInfo> nodes = new TreeMap<>();
        cluster.nodes().values().forEach(node -> nodes.put(node.name(), node));
        Collection<PodInfo> pods = cluster.pods().values();
        return new Snapshot(
                cluster.snapshot(),
                nodes,
                pods,
                cluster.snapshot()::podsOn,
                new Workloads(pods),
                placement.measured(cluster.snapshot()),
                placement.expected(cluster.snapshot()),
                hold,
                this);
    }

    /** Why no pod at all may be evicted now. */
    Optional<EvictionVerdict> hold() {
        if (!Stream.of(rebalancers(), cluster.nodes(), cluster.pods(), placement.policies())
                .allMatch(Watch::current)) {
            return EvictionReason.CLUSTER_UNKNOWN.stop();
        }
        List<String> reasons = brake.reasons();
        return reasons.isEmpty() ? Optional.empty() : EvictionReason.BRAKE_ON.stop(String.join("; ", reasons));
    }

    /** Returns whether that is news. */
    boolean refused(PodInfo pod) {
        return refusals.asMap().put(pod.uid(), clock.instant()) == null;
    }

    @Override
    public Optional<TasPolicyId> policyId(PodInfo pod) {
        return placement.policyIdOf(pod);
    }

    @Override
    public Optional<PlacementPolicy> policy(PodInfo pod) {
        return placement.policyOf(pod);
    }

    @Override
    public boolean schedulerCallsExtender(PodInfo pod) {
        return callers.consultedFor(pod);
    }

    @Override
    public boolean usageAsked(PodInfo pod) {
        return cluster.snapshot().podReadings().containsKey(pod.uid());
    }

    @Override
    public Optional<Size> usage(PodInfo pod) {
        return cluster.snapshot().usage(pod);
    }

    @Override
    public boolean guarded(PodInfo pod) {
        Guards.Protection protection = guards.protection(pod);
        return !guards.known()
                || (!protection.guards().isEmpty() && protection.exemption().isEmpty());
    }

    /** {@code now} is the snapshot's, so that a refusal does not run out in the middle of a pass. */
    @Override
    public Optional<EvictionVerdict> refusal(PodInfo pod, Instant now) {
        // A guard may be set to let deletions through while it is unreachable. This one can wait.
        if (guarded(pod)
                && !(guards.known() && admission.path(GuardFeature.NAME).provenIn(pod.namespace()))) {
            return EvictionReason.GUARD_UNAVAILABLE.stop();
        }
        return Optional.ofNullable(refusals.getIfPresent(pod.uid()))
                .filter(at -> at.plus(settings.period().multipliedBy(PERIODS_BETWEEN_DRY_RUNS))
                        .isAfter(now))
                .flatMap(at -> EvictionReason.DENIED.stop());
    }
}
