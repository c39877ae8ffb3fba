package dev.plimsoll.decide.eviction;

import dev.plimsoll.api.Move;
import dev.plimsoll.api.WorkloadBackoff;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.stream.Stream;

/** What is stored of one requester's evictions. Moves are oldest first. */
@RegisterForReflection
public record EvictionHistory(List<Move> moves, List<WorkloadBackoff> backoffs) {
    public static final EvictionHistory EMPTY = new EvictionHistory(List.of(), List.of());

    // These keep a status well within the size of one object. The moves must outnumber any requester's rate limit.
    public static final int MOST_MOVES = 300;
    public static final int MOST_BACKOFFS = 1000;

    public EvictionHistory with(Move move) {
        return new EvictionHistory(
                Stream.concat(moves.stream(), Stream.of(move)).toList(), backoffs);
    }

    /** Whether another back-off could be kept only by ending one early. */
    boolean full() {
        return backoffs.size() >= MOST_BACKOFFS;
    }
}
