package dev.plimsoll.rebalance;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.cluster.Durations;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.NodeRules;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.placement.Rule;
import dev.plimsoll.placement.Strategy;
import dev.plimsoll.placement.Verdicts;
import dev.plimsoll.telemetry.Metric;
import dev.plimsoll.telemetry.Reading;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Decides what may be evicted, from one snapshot. It does no I/O, and is told of each eviction made meanwhile. */
final class Judge {
    private final Snapshot cluster;
    private final Limits limits;
    private final Destinations destinations;
    private final Map<String, Standing> standings = new TreeMap<>();
    private final Map<String, Verdicts> extenders = new HashMap<>();
    // Of all Rebalancers, since two may share a node or a workload.
    private final ListMultimap<String, Move> movesByNode = ArrayListMultimap.create();
    private final ListMultimap<String, Move> movesByWorkload = ArrayListMultimap.create();
    /** Searching every node for every pod of a large workload would be slow, and the answer is the same. */
    private final Set<List<Object>> withoutRoom = new HashSet<>();

    record Limits(Ledger ledger, double maxHotPercent, Duration period) {}

    Judge(Snapshot cluster, Collection<Standing> all, Limits limits) {
        this.cluster = cluster;
        this.limits = limits;
        destinations = new Destinations(cluster);
        for (Standing standing : all) {
            standings.put(standing.config().name(), standing);
            standing.moves().forEach(this::index);
        }
    }

    private void index(Move move) {
        movesByNode.put(move.node(), move);
        movesByWorkload.put(move.workload(), move);
    }

    Snapshot cluster() {
        return cluster;
    }

    List<String> rebalancers() {
        return List.copyOf(standings.keySet());
    }

    Standing standing(String rebalancer) {
        return requireNonNull(standings.get(rebalancer));
    }

    /** The most permissive verdict of the Rebalancers that cover the pod. */
    Verdict verdict(PodInfo pod) {
        return rebalancers().stream()
                .filter(rebalancer -> covers(rebalancer, pod))
                .map(rebalancer -> verdict(rebalancer, pod))
                .min(Comparator.comparing(verdict -> !verdict.evictable()))
                .orElse(Verdict.of(Reason.NO_REBALANCER));
    }

    Verdict verdict(String rebalancer, PodInfo pod) {
        return Exemptions.of(pod)
                .or(() -> nodeStop(rebalancer, pod.nodeName()))
                .orElseGet(() -> podVerdict(rebalancer, pod));
    }

    private boolean covers(String rebalancer, PodInfo pod) {
        return cluster.policyOf()
                .apply(pod)
                .equals(Optional.of(standing(rebalancer).config().policy()));
    }

    List<PodInfo> podsOn(String rebalancer, String node) {
        return cluster.podsOn().apply(node).stream()
                .filter(pod -> covers(rebalancer, pod))
                .sorted(Comparator.comparing(pod -> pod.ref().key()))
                .toList();
    }

    /** Why the Rebalancer cannot work as it is set up. */
    Optional<Verdict> fault(String rebalancer) {
        Standing standing = standing(rebalancer);
        Config config = standing.config();
        if (!config.problem().isEmpty()) {
            return stop(Reason.INVALID_SPEC, config.problem());
        } else if (standing.policy().isEmpty()) {
            return stop(Reason.NO_POLICY, config.policy().toString());
        } else if (standing.line().isEmpty()) {
            return stop(Reason.NO_DESCHEDULE_RULES, config.policy().toString());
        }
        return Optional.empty();
    }

    /** Why some of its rules cannot lead to an eviction. */
    Optional<Verdict> readingFault(String rebalancer) {
        for (Rule rule : standing(rebalancer).heat().rules()) {
            Metric metric = cluster.measured().metric(rule.metric());
            if (!metric.problem().isEmpty()) {
                return stop(Reason.SOURCE_FAILING, metric.problem());
            } else if (metric.freshCount(cluster.now()) == 0) {
                return stop(Reason.NO_READING, metric.name() + ": " + metric.whyMissing(cluster.now()));
            } else if (metric.readings().values().stream().noneMatch(Reading::dated)) {
                return stop(Reason.UNDATED_READING, metric.name());
            }
        }
        return Optional.empty();
    }

    /** Why the Rebalancer evicts from no node now. */
    Optional<Verdict> overallStop(String rebalancer) {
        Standing standing = standing(rebalancer);
        return fault(rebalancer).or(cluster::hold).or(() -> {
            if (100.0 * standing.heat().spells().size()
                    > limits.maxHotPercent * standing.heat().measuredNodes()) {
                return stop(Reason.MOST_NODES_HOT);
            }
            return Optional.empty();
        });
    }

    Optional<Verdict> rateStop(String rebalancer) {
        Standing standing = standing(rebalancer);
        int most = standing.config().maxPerMinute();
        List<Move> moves = standing.moves();
        boolean reached = most == 0
                || (moves.size() >= most
                        && moves.get(moves.size() - most).evictedWithin(Duration.ofMinutes(1), cluster.now()));
        return reached ? stop(Reason.RATE_LIMITED) : Optional.empty();
    }

    /** Why no pod leaves this node now. */
    Optional<Verdict> nodeStop(String rebalancer, String node) {
        Standing standing = standing(rebalancer);
        Heat.Spell spell = standing.heat().spells().get(node);
        if (spell == null) {
            boolean read = standing.heat().measured(node, cluster.measured());
            return fault(rebalancer).or(() -> stop(read ? Reason.NOT_HOT : Reason.NO_READING));
        }
        return overallStop(rebalancer).or(() -> spellStop(standing.config(), node, spell));
    }

    private Optional<Verdict> spellStop(Config config, String node, Heat.Spell spell) {
        Optional<String> failing = spell.broken().stream()
                .map(rule -> cluster.measured().metric(rule.metric()).problem())
                .filter(problem -> !problem.isEmpty())
                .findFirst();
        if (spell.broken().isEmpty()) {
            return stop(Reason.UNDATED_READING);
        } else if (failing.isPresent()) {
            return stop(Reason.SOURCE_FAILING, failing.get());
        } else if (!spell.lasted(config.hotFor())) {
            return stop(Reason.NOT_HOT_LONG_ENOUGH, Durations.format(config.hotFor()));
        } else if (spell.frozen(cluster.now(), limits.period)) {
            return stop(Reason.READING_FROZEN);
        }
        boolean outdated = movesByNode.get(node).stream()
                .anyMatch(move -> move.goneAt() == null
                        ? move.result() == Move.Result.MOVING
                        : !move.shownBy(spell.last().takenAt()));
        return outdated || spell.braked() ? stop(Reason.AWAITING_READING) : Optional.empty();
    }

    /** For a pod that is not exempt, on a node that pods may leave. */
    Verdict podVerdict(String rebalancer, PodInfo pod) {
        Standing standing = standing(rebalancer);
        NodeInfo source = cluster.nodes().get(pod.nodeName());
        if (source == null) {
            return Verdict.of(Reason.NO_READING);
        }
        String workload = Workloads.nameOf(pod);
        Instant until = limits.ledger.backsOffUntil(movesByWorkload.get(workload));
        if (until.isAfter(cluster.now())) {
            return Verdict.of(Reason.BACKING_OFF, "it is left alone until " + until.truncatedTo(ChronoUnit.SECONDS));
        }
        if (moving(workload)
                || cluster.workloads().podsOf(workload).stream()
                        .anyMatch(other ->
                                !Workloads.serving(other) && !other.uid().equals(pod.uid()))) {
            return Verdict.of(Reason.WORKLOAD_MOVING);
        }
        if (lowerPriorityWaits(rebalancer, pod)) {
            return Verdict.of(Reason.LOWER_PRIORITY_FIRST);
        }
        Verdicts extender = extenders.computeIfAbsent(
                rebalancer, name -> new Verdicts(standing.policy().orElseThrow(), cluster.expected()));
        if (NodeRules.admit(pod.shape(), source)
                && !(cluster.consulted().test(pod) && extender.rejection(source.name()) != null)) {
            return Verdict.of(Reason.WOULD_RETURN);
        }
        return destination(pod, source, standing.line().orElseThrow(), extender)
                .map(node -> cluster.refusal()
                        .apply(pod)
                        .or(() -> rateStop(rebalancer))
                        .orElse(Verdict.movableTo(node.name())))
                .orElse(Verdict.of(Reason.NO_ROOM));
    }

    private boolean moving(String workload) {
        return movesByWorkload.get(workload).stream().anyMatch(move -> move.result() == Move.Result.MOVING);
    }

    /** Without this, moving a workload one pod at a time would push the more important pods out in its place. */
    private boolean lowerPriorityWaits(String rebalancer, PodInfo pod) {
        return cluster.podsOn().apply(pod.nodeName()).stream()
                .filter(other -> other.shape().priority() < pod.shape().priority())
                .filter(other -> Exemptions.of(other).isEmpty() && covers(rebalancer, other))
                .filter(other -> movesByNode.get(other.nodeName()).stream()
                        .noneMatch(move -> move.uid().equals(other.uid())))
                .anyMatch(other -> moving(Workloads.nameOf(other)));
    }

    private Optional<NodeInfo> destination(PodInfo pod, NodeInfo source, Strategy line, Verdicts extender) {
        // A pod's own place matters where it has claims or cares about its neighbours' zones.
        List<Object> kind = List.of(
                line.policy(),
                Workloads.nameOf(pod),
                pod.shape(),
                cluster.usage().apply(pod),
                source.labels().getOrDefault(Destinations.ZONE, ""));
        Optional<NodeInfo> found =
                withoutRoom.contains(kind) ? Optional.empty() : destinations.find(pod, source, line, extender);
        if (found.isEmpty()) {
            withoutRoom.add(kind);
        }
        return found;
    }

    void evicted(String rebalancer, PodInfo pod, String destination, Instant at) {
        Standing standing = standing(rebalancer);
        Move move = Move.begin(
                pod,
                cluster.workloads().podsOf(Workloads.nameOf(pod)).size(),
                standing.heat().excess(pod.nodeName(), cluster.measured()),
                at);
        standings.put(rebalancer, standing.with(move));
        index(move);
        destinations.promise(pod, requireNonNull(cluster.nodes().get(destination)));
    }

    private static Optional<Verdict> stop(Reason reason) {
        return Optional.of(Verdict.of(reason));
    }

    private static Optional<Verdict> stop(Reason reason, String detail) {
        return Optional.of(Verdict.of(reason, detail));
    }
}
