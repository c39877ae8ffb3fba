package dev.plimsoll.decide.placement.labels;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import dev.plimsoll.decide.SetNodeLabels;
import dev.plimsoll.decide.placement.DesiredMark;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.StrategyType;
import dev.plimsoll.decide.placement.policy.AppliedPolicies;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs every strategy once, and then tells for each node what follows from them. */
final class LabelPass {
    /**
     * Why a declared mark might stay on a node although no rule asks for it.
     *
     * @param frozen a strategy that declares it is not being run
     */
    private record Claim(Duration holdFor, Set<String> metrics, boolean frozen) {
        static final Claim NONE = new Claim(Duration.ZERO, Set.of(), false);

        Claim and(Claim other) {
            return new Claim(
                    Comparators.max(holdFor, other.holdFor),
                    Set.copyOf(Sets.union(metrics, other.metrics)),
                    frozen || other.frozen);
        }
    }

    private final Readings readings;
    private final LabelState last;
    private final List<DesiredMark> desired = new ArrayList<>();
    private final List<Strategy> tainting = new ArrayList<>();
    private final Map<NodeMark, Claim> claims = new HashMap<>();
    private final Set<String> claimedKeys = new HashSet<>();
    private final Map<NodeMark, Instant> declaredSince = new HashMap<>();
    private final Map<String, Map<NodeMark, Instant>> clearSince = new HashMap<>();
    private final Map<NodeMark, List<String>> taken = new HashMap<>();
    private final Map<Strategy, RuntimeException> broken = new HashMap<>();

    LabelPass(LabelConfig config, Set<String> types, LabelState last) {
        this.readings = config.readings();
        this.last = last;
        // A label of a strategy that has just gone is removed, even if it was never recorded as Plimsoll's.
        last.declaredSince().keySet().forEach(mark -> claims.put(mark, Claim.NONE));
        config.policies().all().stream()
                .sorted(Comparator.comparing(PlacementPolicy::id))
                .flatMap(policy -> policy.strategies().stream())
                .forEach(strategy -> claim(
                        strategy,
                        config.policies(),
                        types.contains(strategy.type().name())));
        claims.keySet().stream()
                .filter(mark -> !mark.equals(NodeMark.TAINT))
                .forEach(mark -> claimedKeys.add(mark.key()));
    }

    private void claim(Strategy strategy, AppliedPolicies policies, boolean registered) {
        Set<NodeMark> marks = Sets.filter(strategy.declared(), mark -> policies.mayMark(strategy.policy(), mark));
        if (marks.isEmpty()) {
            return;
        }
        Set<String> metrics = strategy.rules().stream().map(Rule::metric).collect(toSet());
        Claim claim = new Claim(strategy.holdFor(), metrics, !(registered && run(strategy, marks)));
        for (NodeMark mark : marks) {
            claims.merge(mark, claim, Claim::and);
            declaredSince.put(mark, last.declaredSince().getOrDefault(mark, readings.now()));
        }
        if (marks.contains(NodeMark.TAINT)) {
            tainting.add(strategy);
        }
    }

    /** One that throws stops no other. */
    private boolean run(Strategy strategy, Set<NodeMark> allowed) {
        try {
            ((StrategyType.Enforceable) strategy.type())
                    .enforce(strategy, readings).stream()
                            .filter(mark -> allowed.contains(mark.mark()))
                            .forEach(desired::add);
            return true;
        } catch (RuntimeException e) {
            broken.put(strategy, e);
            return false;
        }
    }

    /** Each row's in the order of their keys. */
    List<List<NodeMark>> desiredByRow() {
        List<List<NodeMark>> byRow = Stream.<List<NodeMark>>generate(ArrayList::new)
                .limit(readings.nodes().count() + 1L)
                .toList();
        Map<NodeMark, BitSet> rows = new LinkedHashMap<>();
        desired.forEach(mark -> rows.computeIfAbsent(mark.mark(), absent -> new BitSet())
                .or(mark.finding().rows()));
        rows.entrySet().stream()
                .sorted(Comparator.comparing(mark -> mark.getKey().key()))
                .forEach(mark ->
                        mark.getValue().stream().forEach(row -> byRow.get(row).add(mark.getKey())));
        return byRow;
    }

    /** True of nearly every node in nearly every pass, and far cheaper to see than to {@link #relabel} it. */
    boolean carriesJust(NodeInfo node, List<NodeMark> marks) {
        String stored = node.annotations().getOrDefault(OwnedLabels.ANNOTATION, "");
        StringBuilder record = new StringBuilder(stored.length());
        for (NodeMark mark : marks) {
            if (mark.equals(NodeMark.TAINT)
                    || !mark.value().equals(node.labels().get(mark.key()))) {
                return false;
            }
            record.append(record.isEmpty() ? "" : ",")
                    .append(mark.key())
                    .append('=')
                    .append(mark.value());
        }
        int claimed = 0;
        for (String key : node.labels().keySet()) {
            claimed += claimedKeys.contains(key) ? 1 : 0;
        }
        return claimed == marks.size() && !NodeTaint.HOT.isOn(node) && stored.contentEquals(record);
    }

    /** Empty if the node's labels, and its record of them, are as they should be. */
    Optional<SetNodeLabels> relabel(NodeInfo node, List<NodeMark> marks) {
        SortedMap<String, String> recorded = OwnedLabels.of(node);
        Map<String, String> ours = new HashMap<>(recorded);
        node.labels().forEach((key, value) -> {
            if (claimedKeys.contains(key) && claims.containsKey(new NodeMark(key, value))) {
                ours.put(key, value);
            }
        });
        SortedMap<String, String> labels = new TreeMap<>();
        for (NodeMark mark : marks) {
            if (mark.equals(NodeMark.TAINT)) {
                continue;
            }
            if (!node.labels().containsKey(mark.key()) || ours.containsKey(mark.key())) {
                labels.putIfAbsent(mark.key(), mark.value());
            } else {
                taken.computeIfAbsent(mark, absent -> new ArrayList<>()).add(node.name());
            }
        }
        Map<String, String> removed = new TreeMap<>();
        ours.forEach((key, value) -> {
            if (!labels.containsKey(key)) {
                (stays(node.name(), new NodeMark(key, value)) ? labels : removed).put(key, value);
            }
        });
        if (removed.isEmpty() && labels.equals(recorded) && OwnedLabels.areRecorded(node, labels)) {
            return Optional.empty();
        }
        labels.entrySet().removeAll(recorded.entrySet());
        return Optional.of(new SetNodeLabels(node, labels, removed));
    }

    /** Whether a mark that the node has, and that no rule asks for, is kept for now. */
    boolean stays(String node, NodeMark mark) {
        Claim claim = claims.getOrDefault(mark, Claim.NONE);
        Instant now = readings.now();
        Instant declared = declaredSince.getOrDefault(mark, now);
        // A mark from before this process may rest on the very reading that has not come yet.
        if (claim.frozen()
                || (claim.metrics().stream().anyMatch(metric -> awaited(readings.metric(metric), node, declared))
                        && !last.knew(node, mark))) {
            return true;
        }
        Instant since = last.clearSince().getOrDefault(node, Map.of()).getOrDefault(mark, now);
        clearSince.computeIfAbsent(node, absent -> new HashMap<>()).put(mark, since);
        return now.isBefore(since.plus(claim.holdFor()));
    }

    /** Whether the node has had no reading yet, and one that an earlier process had could still be fresh. */
    private boolean awaited(Metric metric, String node, Instant since) {
        return metric.phase() != Metric.Phase.KNOWN
                || (!metric.readings().containsKey(node) && since.isAfter(metric.oldestFresh(readings.now())));
    }

    /** How far the node is beyond the thresholds of the strategies that taint. */
    double excess(int row) {
        return tainting.stream()
                .mapToDouble(strategy -> readings.excess(strategy, row))
                .max()
                .orElse(Double.NEGATIVE_INFINITY);
    }

    LabelState state(int untainted, TaintCap cap) {
        return new LabelState(
                readings.nodes(), desired, declaredSince, clearSince, taken, untainted, cap.outrankedSince(), broken);
    }
}
