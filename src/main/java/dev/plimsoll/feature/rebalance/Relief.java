package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.plimsoll.api.Move;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.text.Durations;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What one Rebalancer, or memory relief, makes of one snapshot: which hot nodes pods may leave, and for where. Pure. */
final class Relief implements Requester {
    private final RebalancerState state;
    private final EvictionPlanner planner;
    private final Snapshot cluster;
    private final Duration period;
    private final Map<String, NodeRelief> nodes = new HashMap<>();

    private Relief(RebalancerState state, EvictionPlanner planner, Duration period) {
        this.state = state;
        this.planner = planner;
        this.cluster = planner.cluster();
        this.period = period;
    }

    /** They share one planner, so that each sees the others' moves. {@code period} is the time between readings. */
    static List<Relief> of(Snapshot cluster, List<RebalancerState> states, Duration period) {
        EvictionPlanner planner = new EvictionPlanner(
                cluster, states.stream().collect(toMap(state -> state.rules().name(), RebalancerState::history)));
        return states.stream().map(state -> new Relief(state, planner, period)).toList();
    }

    EvictionPlanner planner() {
        return planner;
    }

    ReliefRules rules() {
        return state.rules();
    }

    HotNodes hot() {
        return state.hot();
    }

    ObjectNode stored() {
        return state.stored();
    }

    @Override
    public String name() {
        return rules().name();
    }

    @Override
    public int maxPerMinute() {
        return rules().maxPerMinute();
    }

    @Override
    public boolean covers(PodInfo pod) {
        return rules().covers().test(pod);
    }

    /** If the node would not become hot. One that lacks a reading is not known to be cool. */
    @Override
    public boolean accepts(NodeInfo node, PodInfo pod, List<PodInfo> arriving) {
        Strategy strategy = rules().descheduleStrategy().orElseThrow();
        int row = cluster.expected().nodes().row(node.name());
        int broken = 0;
        for (Rule rule : strategy.rules()) {
            Optional<Reading> reading = cluster.expected().fresh(rule.metric(), row);
            if (reading.isEmpty() || !reading.get().dated()) {
                return false;
            }
            double then = cluster.expected().expected(rule.metric(), row)[0]
                    + Stream.concat(Stream.of(pod), arriving.stream())
                            .mapToDouble(each -> cluster.burden(each, rule.metric(), node))
                            .sum();
            if (rule.holds(reading.get().value())
                    || rule.operator().accepts(Double.compare(then, (double) rule.target()))) {
                broken++;
            }
        }
        return strategy.allOf() ? broken < strategy.rules().size() : broken == 0;
    }

    List<PodInfo> podsOn(String node) {
        return cluster.podsOn().apply(node).stream()
                .filter(this::covers)
                .sorted(Comparator.comparing(pod -> pod.ref().key()))
                .toList();
    }

    EvictionVerdict verdict(PodInfo pod) {
        return planner.exemption(pod)
                .or(() -> nodeStop(pod.nodeName()))
                .or(() -> node(pod.nodeName()).map(node -> node.verdict(pod)))
                .orElse(EvictionVerdict.of(EvictionReason.NO_READING));
    }

    /** The nodes that pods may leave, the hottest first. */
    List<NodeRelief> nodes() {
        Map<String, Double> excess =
                Maps.toMap(hot().periods().keySet(), name -> hot().excess(name, cluster.measured()));
        return excess.keySet().stream()
                .sorted(Comparator.comparingDouble(name -> -requireNonNull(excess.get(name))))
                .flatMap(name -> node(name).stream())
                .toList();
    }

    /** Empty unless pods may leave it. */
    Optional<NodeRelief> node(String name) {
        NodeInfo node = cluster.nodes().get(name);
        if (node == null || nodeStop(name).isPresent()) {
            return Optional.empty();
        }
        List<Rule> broken = requireNonNull(hot().periods().get(name)).broken();
        boolean allOf = rules().descheduleStrategy().orElseThrow().allOf();
        return Optional.of(
                nodes.computeIfAbsent(name, absent -> new NodeRelief(this, new Excess(cluster, node, broken, allOf))));
    }

    /** Why some of its rules cannot lead to an eviction. */
    Optional<EvictionVerdict> readingFault() {
        for (Rule rule : hot().rules()) {
            Metric metric = cluster.measured().metric(rule.metric());
            if (!metric.problem().isEmpty()) {
                return EvictionReason.SOURCE_FAILING.stop(metric.problem());
            } else if (metric.freshCount(cluster.now()) == 0) {
                return EvictionReason.NO_READING.stop(metric.name() + ": " + metric.whyMissing(cluster.now()));
            } else if (metric.readings().values().stream().noneMatch(Reading::dated)) {
                return EvictionReason.UNDATED_READING.stop(metric.name());
            }
        }
        return Optional.empty();
    }

    /** Why it evicts from no node now. */
    Optional<EvictionVerdict> overallStop() {
        boolean mostHot = 100.0 * hot().periods().size() > rules().maxHotPercent() * hot().measuredNodes();
        return rules().fault()
                .or(cluster::hold)
                .or(() -> mostHot ? EvictionReason.MOST_NODES_HOT.stop() : Optional.empty());
    }

    /** Why no pod leaves this node now. */
    Optional<EvictionVerdict> nodeStop(String node) {
        HotPeriod hotPeriod = hot().periods().get(node);
        if (hotPeriod == null) {
            boolean read = hot().measured(node, cluster.measured());
            return rules().fault().or(() -> (read ? EvictionReason.NOT_HOT : EvictionReason.NO_READING).stop());
        }
        return overallStop().or(() -> readingStop(node, hotPeriod));
    }

    private Optional<EvictionVerdict> readingStop(String node, HotPeriod hotPeriod) {
        Optional<String> failing = hotPeriod.broken().stream()
                .map(rule -> cluster.measured().metric(rule.metric()).problem())
                .filter(problem -> !problem.isEmpty())
                .findFirst();
        if (hotPeriod.broken().isEmpty()) {
            return EvictionReason.UNDATED_READING.stop();
        } else if (failing.isPresent()) {
            return EvictionReason.SOURCE_FAILING.stop(failing.get());
        } else if (!hotPeriod.lasted(rules().hotFor()) && !(rules().memoryPressure() && hotPeriod.seenPromptly())) {
            return EvictionReason.NOT_HOT_LONG_ENOUGH.stop(Durations.format(rules().hotFor()));
        } else if (hotPeriod.frozen(cluster.now(), period)) {
            return EvictionReason.READING_FROZEN.stop();
        }
        boolean outdated = planner.movesFrom(node).stream()
                .anyMatch(move -> move.goneAt() == null
                        ? move.result() == Move.Result.MOVING
                        : !move.shownBy(hotPeriod.last().takenAt()));
        return outdated || hotPeriod.braked() ? EvictionReason.AWAITING_READING.stop() : Optional.empty();
    }
}
