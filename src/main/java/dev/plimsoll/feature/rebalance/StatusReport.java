package dev.plimsoll.feature.rebalance;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.Conditions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A Rebalancer's status. It holds no reading, so a cluster in which nothing happens needs no write. */
final class StatusReport {
    private static final int MOST_NODES = 20;
    private static final int MOST_PODS = 5;

    private StatusReport() {}

    static Rebalancer.Status of(Relief relief) {
        Snapshot cluster = relief.planner().cluster();
        Set<String> hot = relief.hot().periods().keySet();
        Optional<EvictionVerdict> fault = relief.rules().fault().or(relief::readingFault);
        Optional<EvictionVerdict> noPods = noPods(relief);
        Optional<EvictionVerdict> idle = relief.overallStop()
                .or(() -> hot.isEmpty()
                        ? fault.or(
                                () -> Optional.of(new EvictionVerdict(EvictionReason.NOT_HOT, "no node is hot", null)))
                        : noPods.or(() -> relief.planner().rateStop(relief)));
        Conditions conditions = new Conditions(relief.stored(), cluster.now());
        String but = noPods.map(verdict -> ", but " + verdict.message()).orElse("");
        add(conditions, "Ready", fault, "Watching", "its rules and their readings can be used" + but);
        add(conditions, "Active", idle, "NodesHot", "pods may leave the hot nodes; status.nodes says why some stay");
        if (!relief.rules().policy().isEmpty()) {
            add(conditions, "CoversPods", noPods, "PodsFound", "the TASPolicy covers at least one pod");
        }
        EvictionHistory history = relief.planner().history(relief);
        return new Rebalancer.Status(
                relief.stored().at("/metadata/generation").asLong(),
                conditions.list(),
                hot.size(),
                hot.stream().limit(MOST_NODES).map(node -> node(relief, node)).toList(),
                history.moves(),
                history.backoffs());
    }

    private static Optional<EvictionVerdict> noPods(Relief relief) {
        String policy = relief.rules().policy();
        return policy.isEmpty()
                        || relief.planner().cluster().pods().stream()
                                .anyMatch(pod -> !pod.finished() && relief.covers(pod))
                ? Optional.empty()
                : EvictionReason.NO_PODS.stop("no pod names " + policy + " in its label " + PlacementPolicy.POD_LABEL);
    }

    private static void add(
            Conditions conditions, String type, Optional<EvictionVerdict> against, String reason, String message) {
        conditions.add(
                type,
                against.isEmpty(),
                against.map(verdict -> verdict.reason().word()).orElse(reason),
                against.map(EvictionVerdict::message).orElse(message));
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
