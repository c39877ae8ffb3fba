package dev.plimsoll.rebalance;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.plimsoll.cluster.Conditions;
import dev.plimsoll.cluster.PodInfo;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A Rebalancer's status. It holds no reading, so a cluster in which nothing happens needs no write. */
final class Report {
    private static final int MOST_NODES = 20;
    private static final int MOST_PODS = 5;

    private Report() {}

    static Rebalancer.Status of(Judge judge, String rebalancer) {
        Standing standing = judge.standing(rebalancer);
        ObjectNode object = standing.config().object();
        Set<String> hot = standing.heat().spells().keySet();
        Optional<Verdict> fault = judge.fault(rebalancer).or(() -> judge.readingFault(rebalancer));
        Optional<Verdict> idle = judge.overallStop(rebalancer)
                .or(() -> hot.isEmpty()
                        ? fault.or(() -> Optional.of(new Verdict(Reason.NOT_HOT, "no node is hot", null)))
                        : judge.rateStop(rebalancer));
        Conditions conditions = new Conditions(object, judge.cluster().now());
        add(conditions, "Ready", fault, "Watching", "the policy and its readings can be used");
        add(conditions, "Active", idle, "NodesHot", "pods may leave the hot nodes; status.nodes says why some stay");
        return new Rebalancer.Status(
                object.at("/metadata/generation").asLong(),
                conditions.list(),
                hot.size(),
                hot.stream()
                        .limit(MOST_NODES)
                        .map(node -> node(judge, rebalancer, node))
                        .toList(),
                standing.moves());
    }

    private static void add(
            Conditions conditions, String type, Optional<Verdict> against, String reason, String message) {
        conditions.add(
                type,
                against.isEmpty(),
                against.map(verdict -> verdict.reason().word()).orElse(reason),
                against.map(Verdict::message).orElse(message));
    }

    private static Rebalancer.HotNode node(Judge judge, String rebalancer, String node) {
        ListMultimap<Reason, String> pods =
                MultimapBuilder.enumKeys(Reason.class).arrayListValues().build();
        Map<Reason, String> messages = new EnumMap<>(Reason.class);
        for (PodInfo pod : judge.podsOn(rebalancer, node)) {
            Verdict verdict = judge.verdict(rebalancer, pod);
            pods.put(verdict.reason(), pod.ref().key());
            messages.putIfAbsent(verdict.reason(), verdict.message());
        }
        List<Rebalancer.Staying> staying = new ArrayList<>();
        messages.forEach((reason, message) -> staying.add(new Rebalancer.Staying(
                reason.word(),
                message,
                pods.get(reason).size(),
                pods.get(reason).stream().limit(MOST_PODS).toList())));
        return new Rebalancer.HotNode(node, staying);
    }
}
