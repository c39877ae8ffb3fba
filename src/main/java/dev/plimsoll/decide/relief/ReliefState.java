package dev.plimsoll.decide.relief;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.plimsoll.decide.eviction.EvictionHistory;
import java.util.List;
import java.util.Map;

/**
 * What relief remembers and reports. It describes the snapshot, before any of the decision's actions.
 *
 * @param hot by the rules' UID
 * @param histories by the rules' name, as are {@code reports}. An eviction joins them when it is carried out
 */
public record ReliefState(
        Map<String, HotNodes> hot, Map<String, EvictionHistory> histories, Map<String, ReliefReport> reports) {
    public static final ReliefState EMPTY = new ReliefState(Map.of(), Map.of(), Map.of());

    public ReliefState withHistories(Map<String, EvictionHistory> stored) {
        return new ReliefState(hot, Map.copyOf(stored), reports);
    }

    /** With the hot nodes that they found. It is all that a replica which does not decide must keep up. */
    public ReliefState withHotNodes(List<Relief> reliefs) {
        return new ReliefState(
                reliefs.stream()
                        .collect(toUnmodifiableMap(relief -> relief.rules().uid(), Relief::hot)),
                histories,
                reports);
    }
}
