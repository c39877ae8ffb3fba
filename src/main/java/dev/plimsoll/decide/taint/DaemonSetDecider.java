package dev.plimsoll.decide.taint;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decider;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.SetNodeOpen;
import dev.plimsoll.decide.taint.OpeningNeed.Cause;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.text.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps a pod of every DaemonSet on the tainted nodes: decides when each node is open, and which pods to change. While
 * the DaemonSets or the pods are not known, it only closes nodes.
 */
public final class DaemonSetDecider implements Decider<Optional<Collection<DaemonSetInfo>>, Openings> {
    private static final Duration LONGEST_OPEN = Duration.ofSeconds(5);
    private static final Duration SHORTEST_CLOSED = Duration.ofSeconds(1);
    /** Well under {@link #LONGEST_OPEN}, as a failing rollout stands still only while the node is open. */
    private static final Duration POD_OVERDUE = Duration.ofSeconds(2);

    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(5));

    @Override
    public Decision<Openings> decide(
            ClusterSnapshot cluster, Optional<Collection<DaemonSetInfo>> daemonSets, Openings state) {
        List<NodeInfo> tainted = cluster.nodes().values().stream()
                .filter(TaintList::hasAny)
                .sorted(Comparator.comparing((NodeInfo node) -> !TaintList.isOpen(node))
                        .thenComparing(NodeInfo::name))
                .toList();
        boolean known = tainted.isEmpty() || (daemonSets.isPresent() && cluster.podsCurrent());
        DaemonPods pods = new DaemonPods(
                tainted,
                daemonSets.filter(all -> known).orElse(List.of()),
                known ? cluster.pods().values() : List.of());
        Pass pass = new Pass(state, pods.needs(), cluster.now());
        tainted.forEach(pass::decide);
        pass.actions.addAll(pods.changes(pass.stalledDaemonSets()));
        Openings next = new Openings(Map.copyOf(pass.openSince), Map.copyOf(pass.closedUntil), Map.copyOf(pass.unmet));
        return new Decision<>(pass.actions, next, pass.reasons);
    }

    private static final class Pass {
        final List<Action> actions = new ArrayList<>();
        final List<Reason> reasons = new ArrayList<>();
        final Map<String, Instant> openSince = new HashMap<>();
        final Map<String, Instant> closedUntil;
        final Map<OpeningNeed, Openings.Failures> unmet;
        private final Openings last;
        private final ListMultimap<String, OpeningNeed> needs;
        private final Instant now;
        /** A rollout may have room for only one surge, so each DaemonSet's nodes take turns, the open one first. */
        private final Set<String> surging = new HashSet<>();

        Pass(Openings last, List<OpeningNeed> needs, Instant now) {
            this.last = last;
            this.needs = Multimaps.index(needs, OpeningNeed::node);
            this.now = now;
            closedUntil = new HashMap<>(last.closedUntil());
            closedUntil.values().removeIf(until -> !until.isAfter(now));
            unmet = new HashMap<>(last.unmet());
            unmet.keySet().retainAll(new HashSet<>(needs));
        }

        void decide(NodeInfo node) {
            observe(node);
            List<OpeningNeed> due = new ArrayList<>();
            for (OpeningNeed need : needs.get(node.name())) {
                if (due(need) && (need.cause() != Cause.SURGE || surging.add(need.daemonSetUid()))) {
                    due.add(need);
                }
            }
            boolean exposed = TaintList.isOpen(node) && !TaintList.hasSubstitute(node);
            if (exposed) {
                String message = "For a moment any pod could be scheduled here."
                        + " Is the ValidatingAdmissionPolicy plimsoll-open-nodes installed?";
                reasons.add(new Reason(node.ref(), node.uid(), true, "OpenToAllPods", message));
            }
            if (exposed || openFor(node.name(), LONGEST_OPEN)) {
                due.forEach(this::retryLater);
                due.clear();
            }
            // This also replaces the keys that an earlier release stored.
            if (!TaintList.isAsWanted(node, NodeTaint.on(node), !due.isEmpty())) {
                actions.add(new SetNodeOpen(node, !due.isEmpty(), why(node, due)));
            }
        }

        /** Goes by what the node shows rather than by what was decided, as a write may have failed. */
        private void observe(NodeInfo node) {
            Instant since = last.openSince().get(node.name());
            if (TaintList.isOpen(node)) {
                openSince.put(node.name(), since == null ? now : since);
            } else if (since != null) {
                Duration open = Comparators.min(Duration.between(since, now), LONGEST_OPEN);
                closedUntil.put(node.name(), now.plus(Comparators.max(open.multipliedBy(2), SHORTEST_CLOSED)));
            }
        }

        private boolean openFor(String node, Duration time) {
            Instant since = openSince.get(node);
            return since != null && !now.isBefore(since.plus(time));
        }

        private boolean due(OpeningNeed need) {
            Openings.Failures failures = unmet.get(need);
            return !closedUntil.containsKey(need.node())
                    && (failures == null || !failures.retryAt().isAfter(now));
        }

        private void retryLater(OpeningNeed need) {
            Openings.Failures before = unmet.get(need);
            int count = before == null ? 1 : before.count() + 1;
            unmet.put(need, new Openings.Failures(count, now.plus(RETRY.after(count))));
            if (need.cause() != Cause.SURGE) {
                String message = "No pod was placed on " + need.node()
                        + " while Plimsoll opened that node to DaemonSets. It will be opened again.";
                reasons.add(new Reason(need.daemonSet(), need.daemonSetUid(), true, "NoPodOnTaintedNode", message));
            }
        }

        /** The UIDs of those that made no pod for an open node, or lack one on a node that must stay closed for now. */
        Set<String> stalledDaemonSets() {
            return needs.values().stream()
                    .filter(need -> need.cause() == Cause.NO_POD
                            && (unmet.containsKey(need)
                                    || closedUntil.containsKey(need.node())
                                    || openFor(need.node(), POD_OVERDUE)))
                    .map(OpeningNeed::daemonSetUid)
                    .collect(toSet());
        }

        private static String why(NodeInfo node, List<OpeningNeed> due) {
            if (!due.isEmpty()) {
                return "open it to DaemonSets, for "
                        + Names.few(
                                due.stream().map(need -> need.daemonSet().key()).toList());
            }
            return TaintList.isOpen(node) ? "close it again" : "bring Plimsoll's taints up to date";
        }
    }
}
