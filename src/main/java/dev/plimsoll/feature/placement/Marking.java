package dev.plimsoll.feature.placement;

import dev.plimsoll.decide.placement.DesiredMark;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.runtime.write.Plan;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One pass's decision on labels and the taint, and the little that the next pass remembers of it. Losing that memory
 * only makes marks stay longer.
 *
 * @param clearSince by node, since when each mark that it still carries has been unearned
 * @param taken by label, the nodes that earn it but have its key from someone else
 * @param untainted how many hot nodes go without the taint because of the cap
 * @param outrankedSince as in {@link TaintCap}
 */
public record Marking(
        List<NodeChange> changes,
        NodeRows nodes,
        List<DesiredMark> earnings,
        Map<String, Map<NodeMark, Instant>> clearSince,
        Map<NodeMark, List<String>> taken,
        int untainted,
        Map<String, Instant> outrankedSince) {
    static final Marking NONE =
            new Marking(List.of(), new NodeRows(List.of()), List.of(), Map.of(), Map.of(), 0, Map.of());

    /** One patch for each node that is not as it should be. */
    public Plan plan() {
        return new Plan(
                changes.stream().flatMap(change -> change.step().stream()).toList());
    }

    /** The marks that the node earns or is still holding, each with its reason. */
    public Map<NodeMark, String> reasons(String node) {
        Map<NodeMark, String> reasons = new LinkedHashMap<>();
        int row = nodes.row(node);
        earnings.stream()
                .filter(earning -> earning.finding().rows().get(row))
                .forEach(earning ->
                        reasons.putIfAbsent(earning.mark(), earning.finding().reason()));
        clearSince
                .getOrDefault(node, Map.of())
                .forEach((mark, since) -> reasons.putIfAbsent(mark, "not earned since " + since + ", and held"));
        return reasons;
    }

    boolean knew(String node, NodeMark mark) {
        int row = nodes.row(node);
        return clearSince.getOrDefault(node, Map.of()).containsKey(mark)
                || earnings.stream()
                        .anyMatch(earning -> earning.mark().equals(mark)
                                && earning.finding().rows().get(row));
    }
}
