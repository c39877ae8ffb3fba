package dev.plimsoll.decide.relief;

import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.model.PodInfo;
import java.util.List;
import java.util.Map;

/**
 * What relief remembers and reports. It describes the snapshot, before any of the decision's actions.
 *
 * @param hot by the rules' UID
 * @param histories by the rules' name, as are {@code reports}. An eviction joins them when it is carried out
 * @param podsToMeasure those whose usage the next decision needs
 */
public record ReliefState(
        Map<String, HotNodes> hot,
        Map<String, EvictionHistory> histories,
        Map<String, ReliefReport> reports,
        List<PodInfo> podsToMeasure) {
    public static final ReliefState EMPTY = new ReliefState(Map.of(), Map.of(), Map.of(), List.of());

    public ReliefState withHistories(Map<String, EvictionHistory> stored) {
        return new ReliefState(hot, Map.copyOf(stored), reports, podsToMeasure);
    }
}
