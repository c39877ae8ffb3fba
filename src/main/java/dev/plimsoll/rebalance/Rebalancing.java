package dev.plimsoll.rebalance;

import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.cluster.Brake;
import dev.plimsoll.cluster.ClusterState;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Watch;
import dev.plimsoll.cluster.Watches;
import dev.plimsoll.guard.Guards;
import dev.plimsoll.placement.Callers;
import dev.plimsoll.placement.Placement;
import dev.plimsoll.placement.Readings;
import io.quarkus.runtime.annotations.RegisterForReflection;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rebalancing's live state, for its controller and for explanations. No method does I/O. */
@ApplicationScoped
public class Rebalancing {
    /**
     * What one Rebalancer makes of a node.
     *
     * @param hotSince when the present run of hot readings was first seen; null if the node is not hot
     * @param verdict evictable if pods may leave the node, each subject to its own verdict
     * @param moves the recent evictions from it
     */
    @RegisterForReflection
    public record NodeView(
            String rebalancer, String policy, @Nullable String hotSince, Verdict verdict, List<Move> moves) {}

    private static final int PERIODS_BETWEEN_DRY_RUNS = 3;

    private final ClusterState cluster;
    private final Placement placement;
    private final Callers callers;
    private final Guards guards;
    private final Admission admission;
    private final Brake brake;
    private final PodUsage usage;
    private final Settings settings;
    private final Judge.Limits limits;
    private final Supplier<Watch<Config>> configs;
    /** When each pod's eviction was last refused. Only the leader knows. */
    private final Cache<String, Instant> refusals = CacheBuilder.newBuilder()
            .maximumSize(20_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();
    /** By the Rebalancer's UID. */
    private volatile Map<String, Standing> remembered = Map.of();

    Rebalancing(
            ClusterState cluster,
            Watches watches,
            Placement placement,
            Callers callers,
            Guards guards,
            Admission admission,
            Brake brake,
            PodUsage usage,
            Settings settings,
            RebalanceOptions options) {
        this.cluster = cluster;
        this.placement = placement;
        this.callers = callers;
        this.guards = guards;
        this.admission = admission;
        this.brake = brake;
        this.usage = usage;
        this.settings = settings;
        limits = new Judge.Limits(new Ledger(options.backoff()), options.maxHotPercent(), settings.period());
        configs = Suppliers.memoize(() -> watches.watch(Rebalancer.TYPE, Watches.Scope.ALL, Config::of));
    }

    /**
     * Whether the pod may be evicted now, and if not, why. Budgets and guards have the last word, when they are asked.
     */
    public Verdict verdict(PodInfo pod) {
        return settings.enabled(Feature.REBALANCE) ? judge(false).verdict(pod) : Verdict.of(Reason.FEATURE_OFF);
    }

    /** One view for each Rebalancer. */
    public List<NodeView> node(String name) {
        if (!settings.enabled(Feature.REBALANCE)) {
            return List.of();
        }
        Judge judge = judge(false);
        return judge.rebalancers().stream()
                .map(rebalancer -> view(judge, rebalancer, name))
                .toList();
    }

    private static NodeView view(Judge judge, String rebalancer, String node) {
        Standing standing = judge.standing(rebalancer);
        Heat.Spell spell = standing.heat().spells().get(node);
        return new NodeView(
                rebalancer,
                standing.config().policy().toString(),
                spell == null
                        ? null
                        : spell.first().seenAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                judge.nodeStop(rebalancer, node).orElse(new Verdict(Reason.EVICTABLE, "pods may leave the node", null)),
                standing.moves().stream()
                        .filter(move -> move.node().equals(node))
                        .toList());
    }

    Watch<Config> configs() {
        return configs.get();
    }

    /** A leader's own record of its moves is ahead of the status that it wrote; a follower has only the status. */
    Judge judge(boolean movesFromStatus) {
        Snapshot snapshot = snapshot();
        Map<String, Standing> known = remembered;
        List<Standing> standings = configs().values().stream()
                .map(config -> {
                    Standing last = known.get(config.uid());
                    return new Standing(
                                    config,
                                    placement.policy(config.policy()),
                                    last == null ? Heat.NONE : last.heat(),
                                    last == null || movesFromStatus ? config.moves() : last.moves())
                            .advance(snapshot, limits.ledger());
                })
                .toList();
        return new Judge(snapshot, standings, limits);
    }

    void remember(Judge judge) {
        remembered = judge.rebalancers().stream()
                .map(judge::standing)
                .collect(toMap(standing -> standing.config().uid(), standing -> standing));
    }

    /** Returns whether that is news. */
    boolean refused(PodInfo pod, Instant now) {
        return refusals.asMap().put(pod.uid(), now) == null;
    }

    private Snapshot snapshot() {
        Optional<Verdict> hold = hold();
        Map<String, NodeInfo> nodes = new TreeMap<>();
        cluster.nodes().values().forEach(node -> nodes.put(node.name(), node));
        Collection<PodInfo> pods = cluster.pods().values();
        Readings measured = placement.measured();
        return new Snapshot(
                nodes,
                pods,
                cluster::podsOn,
                new Workloads(pods),
                measured,
                placement.expected(),
                hold,
                placement::policyIdOf,
                callers::consultedFor,
                usage::of,
                pod -> refusal(pod, measured.now()));
    }

    private Optional<Verdict> refusal(PodInfo pod, Instant now) {
        Guards.Protection protection = guards.protection(pod);
        boolean guarded = !guards.known()
                || (!protection.guards().isEmpty() && protection.exemption().isEmpty());
        // The guard fails open, which suits an administrator's deletion but not one that can wait.
        if (guarded
                && !(guards.known() && admission.path(Feature.GUARD.toString()).provenIn(pod.namespace()))) {
            return Optional.of(Verdict.of(Reason.GUARD_UNAVAILABLE));
        }
        return Optional.ofNullable(refusals.getIfPresent(pod.uid()))
                .filter(at -> at.plus(settings.period().multipliedBy(PERIODS_BETWEEN_DRY_RUNS))
                        .isAfter(now))
                .map(at -> Verdict.of(Reason.DENIED));
    }

    Optional<Verdict> hold() {
        if (!Stream.of(configs(), cluster.nodes(), cluster.pods(), placement.policies())
                .allMatch(Watch::current)) {
            return Optional.of(Verdict.of(Reason.CLUSTER_UNKNOWN));
        }
        List<String> reasons = brake.reasons();
        return reasons.isEmpty()
                ? Optional.empty()
                : Optional.of(Verdict.of(Reason.BRAKE_ON, String.join("; ", reasons)));
    }
}
