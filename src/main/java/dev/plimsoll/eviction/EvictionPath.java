package dev.plimsoll.eviction;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.eviction.EvictionGate;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The one way to evict a pod. A feature decides behind a {@link #gate}, and acts through {@link #carryOut}. */
@ApplicationScoped
public class EvictionPath {
    private static final int PERIODS_BETWEEN_DRY_RUNS = 3;
    /** Guards may take seconds to answer, and evictions must not go on from an old snapshot. */
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);

    private final ClusterState cluster;
    private final Brake brake;
    private final EvictionGuard guard;
    private final Leadership leadership;
    private final Writer writer;
    private final DecisionStream decisions;
    private final Clock clock;
    private final Duration askAgainAfter;
    /** When each pod's eviction was last refused, by UID. Only the leader knows. */
    private final Cache<String, Instant> refusals = CacheBuilder.newBuilder()
            .maximumSize(20_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    EvictionPath(
            ClusterState cluster,
            Brake brake,
            EvictionGuard guard,
            Leadership leadership,
            Writer writer,
            DecisionStream decisions,
            Settings settings,
            Clock clock) {
        this.cluster = cluster;
        this.brake = brake;
        this.guard = guard;
        this.leadership = leadership;
        this.writer = writer;
        this.decisions = decisions;
        this.clock = clock;
        askAgainAfter = settings.period().multipliedBy(PERIODS_BETWEEN_DRY_RUNS);
    }

    /** Call it when a controller starts, to be woken when the gate may have opened or closed. */
    public void start(Runnable wake) {
        cluster.nodes().start().onStateChange(wake);
        cluster.pods().start().onStateChange(wake);
        brake.start(wake);
    }

    /** {@code current} is whether the feature's own watches were up to date before it read them. No I/O. */
    public EvictionGate gate(ClusterSnapshot snapshot, boolean current) {
        return new EvictionGate(hold(snapshot, current), guard::mayCover, pod -> refusal(pod, snapshot.now()));
    }

    /**
     * Carries out the evictions of a decision on the snapshot. After any eviction or refusal it decides again, so that
     * another pod can go instead. Returns the last decision, which knows of all that happened.
     */
    public <S> Decision<S> carryOut(
            EvictingFeature feature, ClusterSnapshot snapshot, Decision<S> first, Supplier<Decision<S>> decideAgain) {
        Instant deadline = clock.instant().plus(LONGEST_ROUND);
        BooleanSupplier stopped = () -> clock.instant().isAfter(deadline)
                || !leadership.leading()
                || hold(cluster.snapshot(), feature.current().getAsBoolean()).isPresent();
        EvictionRound round = new EvictionRound(feature, snapshot, stopped, refusals.asMap(), writer, decisions, clock);
        Decision<S> decision = first;
        while (round.carryOut(decision.actions(Evict.class))) {
            decision = decideAgain.get();
        }
        return decision;
    }

    private Optional<EvictionVerdict> hold(ClusterSnapshot snapshot, boolean current) {
        if (!current || !snapshot.current()) {
            return EvictionReason.CLUSTER_UNKNOWN.stop();
        }
        List<String> reasons = brake.reasons();
        return reasons.isEmpty() ? Optional.empty() : EvictionReason.BRAKE_ON.stop(String.join("; ", reasons));
    }

    /** {@code now} is the snapshot's, so that a refusal does not run out in the middle of a round. */
    private Optional<EvictionVerdict> refusal(PodInfo pod, Instant now) {
        // A guard may be set to let deletions through while it is unreachable. This one can wait.
        if (guard.mayCover(pod) && !guard.askedAbout(pod)) {
            return EvictionReason.GUARD_UNAVAILABLE.stop();
        }
        return Optional.ofNullable(refusals.getIfPresent(pod.uid()))
                .filter(at -> at.plus(askAgainAfter).isAfter(now))
                .flatMap(at -> EvictionReason.DENIED.stop());
    }
}
