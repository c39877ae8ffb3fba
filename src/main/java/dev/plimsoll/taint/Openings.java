package dev.plimsoll.taint;

import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.write.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides when each tainted node is open to DaemonSets. Pure. Whether a node is open is stored in its taints, so a new
 * leader closes what the last one left open; the times here only limit how often that happens, and are safe to lose.
 *
 * @param openSince by node, when it was first seen open
 * @param closedUntil by node; whatever DaemonSets its tenants make, it is open for a third of the time at most
 * @param retries the needs that an opening did not meet
 */
record Openings(Map<String, Instant> openSince, Map<String, Instant> closedUntil, Map<Need, Retry> retries) {
    static final Openings NONE = new Openings(Map.of(), Map.of(), Map.of());

    private static final Duration LONGEST_OPEN = Duration.ofSeconds(5);
    private static final Duration SHORTEST_CLOSED = Duration.ofSeconds(1);
    private static final Duration FIRST_RETRY = Duration.ofSeconds(10);
    private static final Duration LAST_RETRY = Duration.ofMinutes(5);

    record Retry(Duration delay, Instant at) {}

    /**
     * @param unmet the needs that were given up on in this pass
     * @param exposed the open nodes whose substitute taint was removed
     * @param timed whether time alone will soon change the plan
     */
    record Decision(Openings next, Plan plan, List<Need> unmet, List<NodeInfo> exposed, boolean timed) {}

    /** {@code nodes} are those that carry anything of Plimsoll's. Their stored keys are replaced on the way. */
    Decision decide(List<NodeInfo> nodes, List<Need> needs, Instant now) {
        Openings next = observe(nodes, needs, now);
        ListMultimap<String, Need> byNode = Multimaps.index(needs, Need::node);
        List<Plan> plans = new ArrayList<>();
        List<Need> unmet = new ArrayList<>();
        List<NodeInfo> exposed = new ArrayList<>();
        // A rollout may have room for only one surge, so each DaemonSet's tainted nodes take turns.
        Set<String> surging = new HashSet<>();
        List<NodeInfo> openFirst = nodes.stream()
                .sorted(Comparator.comparing((NodeInfo node) -> !TaintList.isOpen(node))
                        .thenComparing(NodeInfo::name))
                .toList();
        for (NodeInfo node : openFirst) {
            List<Need> due = new ArrayList<>();
            for (Need need : byNode.get(node.name())) {
                if (next.due(need, now) && (!need.surge() || surging.add(need.daemonSetUid()))) {
                    due.add(need);
                }
            }
            Instant since = next.openSince.get(node.name());
            boolean bare = since != null && !TaintList.hasSubstitute(node);
            if (bare) {
                exposed.add(node);
            }
            if (bare || (since != null && !now.isBefore(since.plus(LONGEST_OPEN)))) {
                due.forEach(need -> next.retryLater(need, now));
                unmet.addAll(due);
                due.clear();
            }
            plans.add(TaintList.patch(node, NodeTaint.on(node), !due.isEmpty(), reason(node, due)));
        }
        boolean timed = !next.openSince.isEmpty() || !next.closedUntil.isEmpty();
        return new Decision(next, Plan.concat(plans), unmet, exposed, timed);
    }

    /** Goes by what the nodes show rather than by what was planned, as a write may have failed. */
    private Openings observe(List<NodeInfo> nodes, List<Need> needs, Instant now) {
        Openings next = new Openings(new HashMap<>(), new HashMap<>(closedUntil), new HashMap<>(retries));
        next.closedUntil.values().removeIf(until -> !until.isAfter(now));
        next.retries.keySet().retainAll(new HashSet<>(needs));
        for (NodeInfo node : nodes) {
            Instant since = openSince.get(node.name());
            if (TaintList.isOpen(node)) {
                next.openSince.put(node.name(), since == null ? now : since);
            } else if (since != null) {
                Duration open = Comparators.min(Duration.between(since, now), LONGEST_OPEN);
                next.closedUntil.put(node.name(), now.plus(Comparators.max(open.multipliedBy(2), SHORTEST_CLOSED)));
            }
        }
        return next;
    }

    private boolean due(Need need, Instant now) {
        Retry retry = retries.get(need);
        return !closedUntil.containsKey(need.node()) && (retry == null || !retry.at.isAfter(now));
    }

    private void retryLater(Need need, Instant now) {
        Retry last = retries.get(need);
        Duration delay = last == null ? FIRST_RETRY : Comparators.min(last.delay.multipliedBy(2), LAST_RETRY);
        retries.put(need, new Retry(delay, now.plus(delay)));
    }

    private static String reason(NodeInfo node, List<Need> due) {
        if (!due.isEmpty()) {
            return "open it to DaemonSets, for "
                    + Names.few(due.stream().map(need -> need.daemonSet().key()).toList());
        }
        return TaintList.isOpen(node) ? "close it again" : "bring Plimsoll's taints up to date";
    }
}
