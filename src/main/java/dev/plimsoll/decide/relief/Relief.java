package dev.plimsoll.decide.relief;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.plimsoll.api.Move;
import dev.plimsoll.decide.eviction.EvictionGate;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.EvictionPlanner;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decide.eviction.Requester;
import dev.plimsoll.decide.eviction.Workloads;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Durations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What one Rebalancer, or memory relief, makes of one snapshot: which hot nodes pods may leave, and for where. The
 * decision and explanations both ask it. For one thread.
 */
public final class Relief implements Requester {
    private final ClusterSnapshot cluster;
    private final ReliefConfig config;
    private final ReliefRules rules;
    private final HotNodes hot;
    private final EvictionPlanner planner;
    private final Map<String, NodeRelief> nodes = new HashMap<>();
    private final Map<TasPolicyId, NodeVerdicts> extenders = new HashMap<>();

    private Relief(
            ClusterSnapshot cluster, ReliefConfig config, ReliefRules rules, HotNodes hot, EvictionPlanner planner) {
        this.cluster = cluster;
        this.config = config;
        this.rules = rules;
        this.hot = hot;
        this.planner = planner;
    }

    /**
     * With the snapshot's readings taken in and the moves followed up; memory relief is first. They share one planner, so
     * that each sees the others' moves.
     */
    public static List<Relief> all(ClusterSnapshot cluster, ReliefConfig config, ReliefState last) {
        EvictionGate gate = config.gate();
        Workloads workloads = Workloads.of(cluster);
        List<ReliefRules> all = new ArrayList<>(config.rules());
        config.memoryRelief().ifPresent(memory -> all.add(0, memory.rules(cluster)));
        Map<String, HotNodes> hot = new HashMap<>();
        Map<String, EvictionHistory> histories = new HashMap<>();
        for (ReliefRules rules : all) {
            HotNodes next = last.hot()
                    .getOrDefault(rules.uid(), HotNodes.NONE)
                    .next(cluster, rules, gate.hold().isPresent());
            EvictionHistory history = last.histories().getOrDefault(rules.name(), EvictionHistory.EMPTY);
            hot.put(rules.name(), next);
            histories.put(
                    rules.name(),
                    gate.stale()
                            ? history
                            : config.tracker().advance(history, workloads, next.goal(cluster), cluster.now()));
        }
        EvictionPlanner planner = new EvictionPlanner(cluster, workloads, gate, histories);
        List<Relief> reliefs = all.stream()
                .map(rules -> new Relief(cluster, config, rules, requireNonNull(hot.get(rules.name())), planner))
                .toList();
        reliefs.forEach(planner::expectReplacements);
        return reliefs;
    }

    EvictionPlanner planner() {
        return planner;
    }

    ReliefRules rules() {
        return rules;
    }

    HotNodes hot() {
        return hot;
    }

    EvictionHistory history() {
        return planner.history(this);
    }

    @Override
    public String name() {
        return rules.name();
    }

    @Override
    public int maxPerMinute() {
        return rules.maxPerMinute();
    }

    @Override
    public boolean covers(PodInfo pod) {
        return rules.covers().test(pod);
    }

    @Override
    public Predicate<NodeInfo> extender(PodInfo pod) {
        Optional<NodeVerdicts> verdicts = config.extenderPolicy()
                .apply(pod)
                .map(policy ->
                        extenders.computeIfAbsent(policy.id(), id -> new NodeVerdicts(policy, config.expected())));
        return node -> verdicts.isEmpty() || verdicts.get().rejection(node.name()) == null;
    }

    /** If the node would not become hot. One that lacks a reading is not known to be cool. */
    @Override
    public boolean accepts(NodeInfo node, PodInfo pod, List<PodInfo> arriving) {
        Threshold threshold = rules.threshold();
        for (Rule rule : threshold.rules()) {
            if (cluster.reading(rule.metric(), node.name())
                    .filter(Reading::dated)
                    .isEmpty()) {
                return false;
            }
        }
        return threshold.broken(rule -> wouldHold(rule, node, pod, arriving)).isEmpty();
    }

    private boolean wouldHold(Rule rule, NodeInfo node, PodInfo pod, List<PodInfo> arriving) {
        Readings expected = config.expected();
        PodEffect effect = cluster.metric(rule.metric()).perPod();
        // The larger of use and requests, as the extender counts the requests.
        double then = expected.expected(rule.metric(), expected.nodes().row(node.name()))[0]
                + Stream.concat(Stream.of(pod), arriving.stream())
                        .map(each -> each.requests().max(cluster.usage(each).orElse(Size.ZERO)))
                        .mapToDouble(size -> effect.rise(1, size, node.real()))
                        .sum();
        return Double.isNaN(then)
                || Threshold.breaking(cluster, rule, node.name()).isPresent()
                || rule.operator().accepts(Double.compare(then, (double) rule.target()));
    }

    List<PodInfo> podsOn(String node) {
        return cluster.podsOn(node).stream()
                .filter(this::covers)
                .sorted(Comparator.comparing(pod -> pod.ref().key()))
                .toList();
    }

    /** Budgets and guards have the last word, when they are asked. */
    public EvictionVerdict verdict(PodInfo pod) {
        return planner.exemption(pod)
                .or(() -> nodeStop(pod.nodeName()))
                .or(() -> node(pod.nodeName()).map(node -> node.verdict(pod)))
                .orElse(EvictionVerdict.of(EvictionReason.NO_READING));
    }

    /** Evictable if pods may leave the node, each subject to its own verdict. */
    public EvictionVerdict verdict(String node) {
        return nodeStop(node)
                .or(() -> node(node).flatMap(NodeRelief::whyItStaysHot).flatMap(EvictionReason.CANNOT_COOL::stop))
                .orElse(new EvictionVerdict(EvictionReason.EVICTABLE, "pods may leave the node", null));
    }

    /** When the node's present run of hot readings was first seen; empty if it is not hot. */
    public Optional<Instant> hotSince(String node) {
        return Optional.ofNullable(hot.periods().get(node))
                .map(period -> period.first().seenAt());
    }

    public int hotNodes() {
        return hot.periods().size();
    }

    /** Those whose usage a decision needs, the hottest node's first. */
    public Stream<PodInfo> podsToMeasure() {
        return nodes().stream().flatMap(node -> node.podsToMeasure().stream());
    }

    /** The nodes that pods may leave, the hottest first. */
    List<NodeRelief> nodes() {
        Map<String, Double> excess =
                Maps.toMap(hot.periods().keySet(), name -> rules.threshold().excess(cluster, name));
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
        List<Rule> broken = requireNonNull(hot.periods().get(name)).broken();
        boolean allOf = rules.threshold().allOf();
        return Optional.of(nodes.computeIfAbsent(
                name, absent -> new NodeRelief(this, config, new Excess(cluster, node, broken, allOf))));
    }

    /** Why some of its rules cannot lead to an eviction. */
    Optional<EvictionVerdict> readingFault() {
        for (Rule rule : rules.threshold().rules()) {
            Metric metric = cluster.metric(rule.metric());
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
        boolean mostHot = 100.0 * hot.periods().size() > rules.maxHotPercent() * hot.measuredNodes();
        return rules.fault()
                .or(config.gate()::hold)
                .or(() -> mostHot ? EvictionReason.MOST_NODES_HOT.stop() : Optional.empty());
    }

    /** Why no pod leaves this node now. */
    private Optional<EvictionVerdict> nodeStop(String node) {
        HotPeriod hotPeriod = hot.periods().get(node);
        if (hotPeriod == null) {
            boolean read = rules.threshold().measured(cluster, node);
            return rules.fault().or(() -> (read ? EvictionReason.NOT_HOT : EvictionReason.NO_READING).stop());
        }
        return overallStop().or(() -> readingStop(node, hotPeriod));
    }

    private Optional<EvictionVerdict> readingStop(String node, HotPeriod hotPeriod) {
        Optional<String> failing = hotPeriod.broken().stream()
                .map(rule -> cluster.metric(rule.metric()).problem())
                .filter(problem -> !problem.isEmpty())
                .findFirst();
        if (hotPeriod.broken().isEmpty()) {
            return EvictionReason.UNDATED_READING.stop();
        } else if (failing.isPresent()) {
            return EvictionReason.SOURCE_FAILING.stop(failing.get());
        } else if (!hotPeriod.lasted(rules.hotFor()) && !(rules.memoryPressure() && hotPeriod.seenPromptly())) {
            return EvictionReason.NOT_HOT_LONG_ENOUGH.stop(Durations.format(rules.hotFor()));
        } else if (hotPeriod.frozen(cluster.now(), config.period())) {
            return EvictionReason.READING_FROZEN.stop();
        }
        boolean outdated = planner.movesFrom(node).stream()
                .anyMatch(move -> move.goneAt() == null
                        ? move.result() == Move.Result.MOVING
                        : !move.shownBy(hotPeriod.last().takenAt()));
        return outdated || hotPeriod.braked() ? EvictionReason.AWAITING_READING.stop() : Optional.empty();
    }
}
