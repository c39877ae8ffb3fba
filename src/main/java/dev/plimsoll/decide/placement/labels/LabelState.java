package dev.plimsoll.decide.placement.labels;

import dev.plimsoll.decide.placement.DesiredMark;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.decide.placement.Strategy;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What one pass found of labels and the taint, for the next pass and for status. Losing it only makes them stay longer.
 *
 * @param desired where two give a node the same key, the earlier wins
 * @param declaredSince the marks that some strategy could set, and since when this process knows of each
 * @param clearSince by node, since when no rule has asked for each mark that it still carries
 * @param taken by label, the nodes that should have it but have its key from someone else
 * @param untainted how many hot nodes go without the taint because of the cap
 * @param outrankedSince as in {@link TaintCap}
 * @param broken the strategies that threw, whose marks stay as they are
 */
public record LabelState(
        NodeRows nodes,
        List<DesiredMark> desired,
        Map<NodeMark, Instant> declaredSince,
        Map<String, Map<NodeMark, Instant>> clearSince,
        Map<NodeMark, List<String>> taken,
        int untainted,
        Map<String, Instant> outrankedSince,
        Map<Strategy, RuntimeException> broken) {
    public static final LabelState NONE =
            new LabelState(new NodeRows(List.of()), List.of(), Map.of(), Map.of(), Map.of(), 0, Map.of(), Map.of());

    /** The marks that the node should have or still keeps, each with its reason. */
    public Map<NodeMark, String> reasons(String node) {
        Map<NodeMark, String> reasons = new LinkedHashMap<>();
        desiredOn(node)
                .forEach(mark -> reasons.putIfAbsent(mark.mark(), mark.finding().reason()));
        clearSince
                .getOrDefault(node, Map.of())
                .forEach((mark, since) -> reasons.putIfAbsent(mark, "no rule has asked for it since " + since));
        return reasons;
    }

    /** Whether this process has decided on the node's mark, rather than only found it there. */
    boolean knew(String node, NodeMark mark) {
        return clearSince.getOrDefault(node, Map.of()).containsKey(mark)
                || desiredOn(node).anyMatch(other -> other.mark().equals(mark));
    }

    private Stream<DesiredMark> desiredOn(String node) {
        int row = nodes.row(node);
        return desired.stream().filter(mark -> mark.finding().rows().get(row));
    }
}
