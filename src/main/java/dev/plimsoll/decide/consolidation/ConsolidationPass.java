package dev.plimsoll.decide.consolidation;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.consolidation.ConsolidationState.Drain;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.EvictionPlanner;
import dev.plimsoll.decide.eviction.MoveTracker;
import dev.plimsoll.decide.packing.NodeLoads;
import dev.plimsoll.decide.packing.PackingConfig;
import dev.plimsoll.decide.packing.PoolMoves;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One pass of {@link ConsolidationDecider}. */
final class ConsolidationPass {
    /** After the pool has grown, or a drain was undone: what needed the room may not be over. */
    private static final Duration SETTLE = Duration.ofMinutes(30);

    /** After a search that found nothing. Sizes and weeks change by the hour. */
    private static final Duration SEARCH_EVERY = Duration.ofMinutes(30);

    /** A drain that has moved no pod for longer than any move takes is stuck. */
    private static final Duration STUCK_AFTER = MoveTracker.LONGEST_MOVE.plusMinutes(5);

    /** Bounds the cost of one search. The next goes on with other nodes. */
    private static final int PLANS_PER_SEARCH = 3;

    private final ClusterSnapshot cluster;
    private final PackingConfig config;
    private final ConsolidationState last;
    private final Instant now;
    private final PoolMoves moves;
    private final Map<String, Drain> drains;
    private final List<Action> actions = new ArrayList<>();
    private EvictionHistory history;
    private Instant notBefore;
    private MoveBudget budget;
    private int nodes;
    private int tried;

    ConsolidationPass(ClusterSnapshot cluster, PackingConfig config, ConsolidationState last) {
        this.cluster = cluster;
        this.config = config;
        this.last = last;
        now = cluster.now();
        moves = new PoolMoves("consolidation", config, new NodeLoads(cluster));
        drains = new TreeMap<>(last.drains());
        drains.keySet().retainAll(cluster.nodes().keySet());
        history = last.history();
        notBefore = last.notBefore();
        tried = last.tried();
        int pods = 0;
        for (NodeInfo node : cluster.nodes().values()) {
            if (config.pool().test(node)) {
                pods += cluster.podsOn(node.name()).size();
                nodes += !NodeTaint.EMPTYING.isOn(node) || drains.containsKey(node.name()) ? 1 : 0;
            }
        }
        budget = last.budget().at(now, nodes, pods);
    }

    Decision<ConsolidationState> giveWay(String why) {
        List.copyOf(drains.keySet()).forEach(name -> undo(cluster.node(name).orElseThrow(), why));
        notBefore = now.plus(SETTLE);
        return decision();
    }

    Decision<ConsolidationState> decide() {
        if (config.gate().stale()) {
            return new Decision<>(List.of(), last, List.of());
        } else if (config.gate().hold().isPresent()) {
            return giveWay(config.gate().hold().get().message());
        } else if (nodes > last.nodes()) {
            return giveWay("the pool has had to grow");
        }
        boolean search = !now.isBefore(notBefore) && drains.size() < config.maxNodesAtOnce() && !budget.overdrawn();
        if (search || !drains.isEmpty() || PoolMoves.underWay(history)) {
            EvictionPlanner planner = moves.planner(cluster, history, node -> false);
            List.copyOf(drains.keySet())
                    .forEach(name -> drain(cluster.node(name).orElseThrow(), planner));
            // A plan must see the pods of the last node where they have landed.
            if (search && actions.isEmpty() && !PoolMoves.underWay(planner.history(moves))) {
                search(planner);
            }
            history = planner.history(moves);
        }
        return decision();
    }

    private Decision<ConsolidationState> decision() {
        return new Decision<>(
                actions,
                new ConsolidationState(Map.copyOf(drains), history, notBefore, nodes, tried, budget),
                List.of());
    }

    private void search(EvictionPlanner evictions) {
        DrainPlanner planner = new DrainPlanner(cluster, config, new SummedWeeks(cluster), evictions);
        List<NodeInfo> candidates = planner.candidates();
        for (int i = 0; i < Math.min(PLANS_PER_SEARCH, candidates.size()); i++) {
            // The cheapest is always tried. The others take turns, since the cheapest may hold a pod that stays.
            NodeInfo node = candidates.get(i == 0 ? 0 : 1 + tried++ % (candidates.size() - 1));
            DrainPlan plan = planner.plan(node);
            if (plan.blocker().isEmpty() && staysOpen(plan)) {
                drains.put(node.name(), new Drain(now, plan.moves().size(), nodes > budget.fewestNodes()));
                actions.add(new SetTaint(
                        node, NodeTaint.EMPTYING, true, "its pods fit on the other nodes through the week's peak"));
                tried = 0;
                return;
            }
        }
        notBefore = now.plus(SEARCH_EVERY);
    }

    /** The week may be behind what the nodes use now. */
    private boolean staysOpen(DrainPlan plan) {
        Map<String, List<PodInfo>> arriving = new HashMap<>();
        for (DrainPlan.Placement move : plan.moves()) {
            List<PodInfo> earlier = arriving.computeIfAbsent(move.node().name(), first -> new ArrayList<>());
            if (!moves.accepts(move.node(), move.pod(), earlier)) {
                return false;
            }
            earlier.add(move.pod());
        }
        return true;
    }

    private void drain(NodeInfo node, EvictionPlanner planner) {
        Drain drain = requireNonNull(drains.get(node.name()));
        List<PodInfo> pods = DrainPlanner.leaving(cluster, node);
        if (!NodeTaint.EMPTYING.isOn(node)) {
            undo(node, "its taint is gone");
            return;
        } else if (pods.isEmpty()) {
            drains.remove(node.name());
            budget = budget.spending(drain.paid() ? drain.pods() : 0);
            nodes--;
            return;
        }
        for (PodInfo pod : pods) {
            if (planner.rateStop(moves).isPresent()) {
                break;
            }
            Optional<Evict> eviction = moves.covers(pod)
                    ? planner.evict(
                            moves, pod, List.of(), 0, to -> node.name() + " is being emptied, and " + to + " has room")
                    : Optional.empty();
            if (eviction.isPresent()) {
                actions.add(eviction.get());
                drains.put(node.name(), new Drain(now, drain.pods(), drain.paid()));
            }
        }
        if (requireNonNull(drains.get(node.name())).movedAt().plus(STUCK_AFTER).isBefore(now)) {
            undo(
                    node,
                    "its pods have stopped moving: "
                            + planner.verdict(moves, pods.get(0)).message());
        }
    }

    /** The moves that were made for nothing are always paid for. */
    private void undo(NodeInfo node, String why) {
        Drain drain = requireNonNull(drains.remove(node.name()));
        budget = budget.spending(
                Math.max(0, drain.pods() - DrainPlanner.leaving(cluster, node).size()));
        notBefore = now.plus(SETTLE);
        if (NodeTaint.EMPTYING.isOn(node)) {
            actions.add(new SetTaint(node, NodeTaint.EMPTYING, false, why));
        }
    }
}
