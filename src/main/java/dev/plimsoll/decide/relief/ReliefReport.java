package dev.plimsoll.decide.relief;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.model.PodInfo;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one Rebalancer, or memory relief, has to say. It holds no reading, so it stays the same while the causes do.
 *
 * @param fault why its rules or their readings cannot be used
 * @param overallStop why it evicts from no node, whether or not one is hot
 * @param nodes the first of the hot nodes
 */
public record ReliefReport(
        Optional<EvictionVerdict> fault,
        Optional<EvictionVerdict> overallStop,
        Optional<EvictionVerdict> rateStop,
        int hotNodes,
        List<Rebalancer.HotNode> nodes) {
    private static final int MOST_NODES = 20;
    private static final int MOST_PODS = 5;

    static ReliefReport of(Relief relief) {
        Set<String> hot = relief.hot().periods().keySet();
        return new ReliefReport(
                relief.rules().fault().or(relief::readingFault),
                relief.overallStop(),
                relief.planner().rateStop(relief),
                hot.size(),
                hot.stream().limit(MOST_NODES).map(node -> node(relief, node)).toList());
    }

    private static Rebalancer.HotNode node(Relief relief, String node) {
        ListMultimap<EvictionReason, String> pods =
                MultimapBuilder.enumKeys(EvictionReason.class).arrayListValues().build();
        Map<EvictionReason, String> messages = new EnumMap<>(EvictionReason.class);
        for (PodInfo pod : relief.podsOn(node)) {
            EvictionVerdict verdict = relief.verdict(pod);
            pods.put(verdict.reason(), pod.ref().key());
            messages.putIfAbsent(verdict.reason(), verdict.message());
        }
        List<Rebalancer.Staying> staying = new ArrayList<>();
        messages.forEach((reason, message) -> staying.add(new Rebalancer.Staying(
                reason.word(),
                message,
                pods.get(reason).size(),
                pods.get(reason).stream().limit(MOST_PODS).toList())));
        return new Rebalancer.HotNode(
                node, relief.node(node).flatMap(NodeRelief::whyItStaysHot).orElse(null), staying);
    }
}
