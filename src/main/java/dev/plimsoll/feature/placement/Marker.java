package dev.plimsoll.feature.placement;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Decides which labels and taint each node should have. Pure. */
final class Marker {
    private final Enforcement enforcement;
    private final Set<String> claimedKeys;
    private final Marking last;
    private final Instant now;
    private final Map<String, Map<NodeMark, Instant>> clearSince = new HashMap<>();
    private final Map<NodeMark, List<String>> taken = new HashMap<>();

    private Marker(Enforcement enforcement, Marking last, Instant now) {
        this.enforcement = enforcement;
        this.claimedKeys = enforcement.claims().keySet().stream()
                .filter(mark -> !mark.equals(NodeMark.TAINT))
                .map(NodeMark::key)
                .collect(toSet());
        this.last = last;
        this.now = now;
    }

    /** At most {@code maxTaintedPercent} of the nodes get the taint. */
    static Marking decide(
            Enforcement enforcement,
            Readings readings,
            Function<String, Optional<NodeInfo>> nodes,
            Marking last,
            double maxTaintedPercent) {
        return new Marker(enforcement, last, readings.now()).decide(readings, nodes, maxTaintedPercent);
    }

    private Marking decide(Readings readings, Function<String, Optional<NodeInfo>> nodes, double maxTaintedPercent) {
        NodeRows rows = readings.nodes();
        List<List<NodeMark>> earned = Stream.<List<NodeMark>>generate(ArrayList::new)
                .limit(rows.count() + 1L)
                .toList();
        enforcement
                .earnings()
                .forEach(earning -> earning.finding().rows().stream()
                        .forEach(row -> earned.get(row).add(earning.mark())));
        List<NodeChange> wanted = new ArrayList<>();
        int present = 0;
        for (int row = 0; row < rows.count(); row++) {
            NodeInfo node = nodes.apply(rows.name(row)).orElse(null);
            if (node != null) {
                present++;
                if (!carriesJust(node, earned.get(row))) {
                    wanted.add(change(node, earned.get(row)));
                }
            }
        }
        List<TaintCap.HotNode> hot = wanted.stream()
                .filter(NodeChange::tainted)
                .map(change -> hotNode(change.node(), readings))
                .toList();
        TaintCap cap =
                TaintCap.choose(hot, (int) (present * maxTaintedPercent / 100 + 1e-6), last.outrankedSince(), now);
        List<NodeChange> changes = wanted.stream()
                .map(change -> new NodeChange(
                        change.node(),
                        change.ours(),
                        change.labels(),
                        cap.tainted().contains(change.node().name())))
                .filter(change -> change.step().isPresent())
                .toList();
        return new Marking(
                changes,
                rows,
                enforcement.earnings(),
                clearSince,
                taken,
                hot.size() - cap.tainted().size(),
                cap.outrankedSince());
    }

    private TaintCap.HotNode hotNode(NodeInfo node, Readings readings) {
        int row = readings.nodes().row(node.name());
        double excess = enforcement.tainting().stream()
                .mapToDouble(strategy -> readings.excess(strategy, row))
                .max()
                .orElse(Double.NEGATIVE_INFINITY);
        return new TaintCap.HotNode(node.name(), NodeTaint.HOT.isOn(node), excess);
    }

    /** True of nearly every node in nearly every pass, and far cheaper to see than to work out its {@link #change}. */
    private boolean carriesJust(NodeInfo node, List<NodeMark> earned) {
        SortedMap<String, String> labels = new TreeMap<>();
        for (NodeMark mark : earned) {
            if (mark.equals(NodeMark.TAINT)
                    || !mark.value().equals(node.labels().get(mark.key()))) {
                return false;
            }
            labels.put(mark.key(), mark.value());
        }
        int claimed = 0;
        for (String key : node.labels().keySet()) {
            claimed += claimedKeys.contains(key) ? 1 : 0;
        }
        return claimed == labels.size()
                && !NodeTaint.HOT.isOn(node)
                && Objects.equals(OwnedLabels.format(labels), node.annotations().get(OwnedLabels.ANNOTATION));
    }

    /** Before the cap on tainted nodes. */
    private NodeChange change(NodeInfo node, List<NodeMark> earned) {
        SortedMap<String, String> ours = OwnedLabels.of(node);
        node.labels().forEach((key, value) -> {
            if (claimedKeys.contains(key) && enforcement.claims().containsKey(new NodeMark(key, value))) {
                ours.put(key, value);
            }
        });
        SortedMap<String, String> labels = new TreeMap<>();
        boolean hot = false;
        for (NodeMark mark : earned) {
            if (mark.equals(NodeMark.TAINT)) {
                hot = true;
            } else if (!node.labels().containsKey(mark.key()) || ours.containsKey(mark.key())) {
                labels.putIfAbsent(mark.key(), mark.value());
            } else {
                taken.computeIfAbsent(mark, absent -> new ArrayList<>()).add(node.name());
            }
        }
        ours.forEach((key, value) -> {
            if (!labels.containsKey(key) && stays(node.name(), new NodeMark(key, value))) {
                labels.put(key, value);
            }
        });
        return new NodeChange(
                node, ours, labels, hot || (NodeTaint.HOT.isOn(node) && stays(node.name(), NodeMark.TAINT)));
    }

    /** Whether a mark that the node has, and does not earn, is kept for now. */
    private boolean stays(String node, NodeMark mark) {
        Enforcement.Claim claim = enforcement.claims().getOrDefault(mark, Enforcement.Claim.NONE);
        // A mark from before this process may rest on the very metric that has not answered yet.
        if (claim.frozen() || (claim.uncertain() && !last.knew(node, mark))) {
            return true;
        }
        Instant since = last.clearSince().getOrDefault(node, Map.of()).getOrDefault(mark, now);
        clearSince.computeIfAbsent(node, absent -> new HashMap<>()).put(mark, since);
        return now.isBefore(since.plus(claim.holdFor()));
    }
}
