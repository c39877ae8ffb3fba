package dev.plimsoll.feature.rebalance;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Durations;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Carries out what one {@link Relief} plans for its hot nodes, and stops as soon as that should be enough. */
record ReliefRound(Relief relief, EvictionPath path) {
    void run() {
        for (NodeRelief node : relief.nodes()) {
            if (path.stopped() || relief.planner().rateStop(relief).isPresent()) {
                return;
            }
            if (node.measured() && worthStarting(node)) {
                relieve(node);
            }
        }
    }

    /** Asks about every pod that the plan counts on, so that none goes in vain because a larger one is denied. */
    private boolean worthStarting(NodeRelief node) {
        Set<String> allowed = new HashSet<>();
        while (node.outlook().enough() && !path.stopped()) {
            Optional<PodInfo> next = node.outlook().pods().stream()
                    .filter(pod -> !allowed.contains(pod.uid())
                            && relief.planner().verdict(relief, pod).evictable())
                    .findFirst();
            if (next.isEmpty()) {
                return true;
            } else if (path.allowed(relief, next.get())) {
                allowed.add(next.get().uid());
            }
        }
        return false;
    }

    private void relieve(NodeRelief node) {
        Excess excess = node.excess();
        double amount =
                relief.hot().excess(excess.node().name(), excess.cluster().measured());
        List<PodInfo> evicted = new ArrayList<>();
        List<PodInfo> candidates = node.candidates().stream()
                .filter(pod -> node.verdict(pod).evictable())
                .toList();
        for (PodInfo pod : candidates) {
            if (!excess.addsTo(pod, evicted)) {
                continue;
            }
            EvictionPath.Result result = path.evict(relief, pod, amount, destination -> why(excess, destination));
            if (result == EvictionPath.Result.FAILED) {
                return;
            } else if (result == EvictionPath.Result.EVICTED) {
                evicted.add(pod);
                if (excess.removedBy(evicted) || excess.shareUnknown(pod)) {
                    return;
                }
            }
        }
    }

    private String why(Excess excess, String destination) {
        String node = excess.node().name();
        ReliefRules rules = relief.rules();
        return rules.memoryPressure()
                ? "%s is running out of real memory (%s), and %s has room"
                        .formatted(node, excess.describe(), destination)
                : "%s has been hot for %s (%s), and %s has room; Rebalancer %s"
                        .formatted(
                                node, Durations.format(rules.hotFor()), excess.describe(), destination, rules.name());
    }
}
