package dev.plimsoll.rebalance;

import dev.plimsoll.placement.Deschedule;
import dev.plimsoll.placement.Policy;
import dev.plimsoll.placement.Strategy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One Rebalancer with its policy and what is remembered of it. */
record Standing(Config config, Optional<Policy> policy, Heat heat, List<Move> moves) {
    /** The strategy that says which nodes are hot. */
    Optional<Strategy> line() {
        return policy.flatMap(found -> found.strategy(Deschedule.NAME))
                .filter(strategy -> !strategy.rules().isEmpty());
    }

    /** With the heat of these readings, and the moves followed up. */
    Standing advance(Snapshot cluster, Ledger ledger) {
        Heat next = line().map(line ->
                        heat.next(line, cluster.measured(), cluster.hold().isPresent()))
                .orElse(Heat.NONE);
        return new Standing(
                config,
                policy,
                next,
                cluster.blind() ? moves : ledger.advance(moves, cluster.workloads(), next, cluster.measured()));
    }

    Standing with(Move move) {
        return new Standing(
                config,
                policy,
                heat,
                Stream.concat(moves.stream(), Stream.of(move)).toList());
    }
}
