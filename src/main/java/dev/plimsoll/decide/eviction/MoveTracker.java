package dev.plimsoll.decide.eviction;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.plimsoll.api.Move;
import dev.plimsoll.api.Move.Result;
import dev.plimsoll.api.WorkloadBackoff;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows evictions to their result, and turns the results into back-offs. */
public record MoveTracker(Duration backoff) {
    /** A replacement that takes longer is not coming. A workload with an unready pod stays put all the same. */
    public static final Duration LONGEST_MOVE = Duration.ofMinutes(10);
    /** Longer than the API server works on a request, and than the rate limit looks back. */
    private static final Duration LONGEST_EVICTION = Duration.ofSeconds(90);
    /** Readings lag, so one move that shows no relief proves little. */
    private static final int MOVES_WITHOUT_RELIEF = 3;

    /** What the requester wants of its moves. */
    public interface Goal {
        /** Whether it wants pods off the node, so that a replacement which lands there has bounced. */
        boolean avoids(String node);

        /** Whether the move's node is better off; empty until that can be seen. */
        Optional<Boolean> helped(Move move);
    }

    /** A status that lists no back-offs, as an earlier release wrote it, gets those that its moves add up to. */
    public EvictionHistory read(JsonNode status) {
        List<Move> moves = items(status.path("moves"), Move.class, Move::wellFormed);
        if (status.has("backoffs")) {
            return new EvictionHistory(
                    moves, items(status.path("backoffs"), WorkloadBackoff.class, WorkloadBackoff::wellFormed));
        }
        Map<String, WorkloadBackoff> backoffs = new TreeMap<>();
        moves.stream().filter(move -> move.result() != Result.MOVING).forEach(move -> count(move, backoffs));
        return new EvictionHistory(moves, List.copyOf(backoffs.values()));
    }

    private static <T> List<T> items(JsonNode list, Class<T> type, Predicate<T> wellFormed) {
        return list.valueStream()
                .filter(JsonNode::isObject)
                .flatMap(item -> {
                    try {
                        return Stream.of(Json.bind(item, type, "status"));
                    } catch (BadInputException editedByHand) {
                        return Stream.empty();
                    }
                })
                .filter(wellFormed)
                .toList();
    }

    public EvictionHistory advance(EvictionHistory history, Workloads workloads, Goal goal, Instant now) {
        Map<String, WorkloadBackoff> backoffs = new TreeMap<>();
        history.backoffs().forEach(each -> backoffs.put(each.workload(), each));
        List<Move> moves = new ArrayList<>();
        for (Move before : history.moves()) {
            if (neverMade(before, workloads, now)) {
                continue;
            }
            Move move = before.result() == Result.MOVING ? follow(before, workloads, goal, now) : before;
            if (bounced(move, workloads, goal, now)) {
                move = move.ended(Result.BOUNCED, now);
            }
            if (move.result() != before.result()) {
                count(move, backoffs);
            }
            if (move.evictedWithin(LONGEST_MOVE.plus(move.result() == Result.HELPED ? backoff : memory()), now)) {
                moves.add(move);
            }
        }
        int surplus = Math.max(0, moves.size() - EvictionHistory.MOST_MOVES);
        // Nobody would see these bounce, so their workloads wait for as long as they could.
        moves.subList(0, surplus).stream()
                .filter(move -> mayBounce(move, now))
                .forEach(move -> extend(
                        backoffs,
                        of(move, backoffs),
                        Instant.parse(move.evictedAt()).plus(backoff)));
        return new EvictionHistory(moves.subList(surplus, moves.size()), kept(backoffs.values(), now));
    }

    /** Whether the last few moves from the node, all within one back-off, each brought no relief. */
    public boolean inVain(EvictionHistory history, String node, Instant now) {
        List<Result> results = history.moves().stream()
                .filter(move ->
                        move.node().equals(node) && move.result() != Result.MOVING && move.evictedWithin(backoff, now))
                .map(Move::result)
                .toList();
        return Lists.reverse(results).stream()
                        .takeWhile(Result.NO_RELIEF::equals)
                        .count()
                >= MOVES_WITHOUT_RELIEF;
    }

    private Backoff delays() {
        return new Backoff(backoff, backoff.multipliedBy(8));
    }

    /** How long a failure counts against a workload. */
    private Duration memory() {
        return delays().longest().multipliedBy(4);
    }

    /** A move is recorded before its eviction, which a crash can prevent. */
    private static boolean neverMade(Move move, Workloads workloads, Instant now) {
        return move.result() == Result.MOVING
                && !move.evictedWithin(LONGEST_EVICTION, now)
                && workloads.podsOf(move.workload()).stream()
                        .anyMatch(pod -> pod.uid().equals(move.uid()) && !pod.terminating());
    }

    private static Move follow(Move begun, Workloads workloads, Goal goal, Instant now) {
        List<PodInfo> pods = workloads.podsOf(begun.workload());
        Move move = begun;
        if (move.goneAt() == null && pods.stream().noneMatch(pod -> pod.uid().equals(begun.uid()))) {
            move = move.gone(now);
        }
        List<PodInfo> serving = pods.stream().filter(Workloads::serving).toList();
        if (move.goneAt() != null
                && move.replacement() == null
                && !serving.isEmpty()
                && serving.size() >= move.replicas()) {
            move = move.replacedBy(Collections.max(serving, Comparator.comparing(PodInfo::scheduledAt)));
        }
        Optional<Boolean> helped = move.replacement() == null ? Optional.empty() : goal.helped(move);
        if (helped.isPresent()) {
            return move.ended(helped.get() ? Result.HELPED : Result.NO_RELIEF, now);
        }
        if (!move.evictedWithin(LONGEST_MOVE, now)) {
            return move.ended(move.replacement() == null ? Result.NOT_REPLACED : Result.NO_RELIEF, now);
        }
        return move;
    }

    private boolean mayBounce(Move move, Instant now) {
        return move.result() == Result.MOVING || (move.result() != Result.BOUNCED && move.evictedWithin(backoff, now));
    }

    /** This is also what keeps a replacement from being moved in its turn. */
    private boolean bounced(Move move, Workloads workloads, Goal goal, Instant now) {
        return move.replacement() != null
                && mayBounce(move, now)
                && workloads.podsOf(move.workload()).stream()
                        .filter(pod -> pod.ref().key().equals(move.replacement()))
                        .anyMatch(pod -> pod.nodeName().equals(move.node()) || goal.avoids(pod.nodeName()));
    }

    /** Takes a move's new result into its workload's back-off. */
    private void count(Move move, Map<String, WorkloadBackoff> backoffs) {
        WorkloadBackoff last = of(move, backoffs);
        int withoutRelief = move.result() == Result.NO_RELIEF ? last.movesWithoutRelief() + 1 : 0;
        boolean failed = move.result() == Result.BOUNCED
                || move.result() == Result.NOT_REPLACED
                || withoutRelief >= MOVES_WITHOUT_RELIEF;
        Duration length = delays().after(last.failures() + 1);
        WorkloadBackoff counted =
                new WorkloadBackoff(last.workload(), last.until(), last.failures() + (failed ? 1 : 0), withoutRelief);
        extend(backoffs, counted, failed ? Instant.parse(move.resultAt()).plus(length) : last.end());
    }

    private static WorkloadBackoff of(Move move, Map<String, WorkloadBackoff> backoffs) {
        return backoffs.getOrDefault(move.workload(), new WorkloadBackoff(move.workload(), move.evictedAt(), 0, 0));
    }

    private static void extend(Map<String, WorkloadBackoff> backoffs, WorkloadBackoff entry, Instant until) {
        String end = Comparators.max(entry.end(), until).toString();
        backoffs.put(
                entry.workload(),
                new WorkloadBackoff(entry.workload(), end, entry.failures(), entry.movesWithoutRelief()));
    }

    /** Every back-off that has not ended, and as many of the latest others as there is room for. */
    private List<WorkloadBackoff> kept(Collection<WorkloadBackoff> all, Instant now) {
        List<WorkloadBackoff> kept = new ArrayList<>();
        all.stream()
                .sorted(Comparator.comparing(WorkloadBackoff::end).reversed())
                .forEach(each -> {
                    boolean stillCounts = (each.failures() > 0 || each.movesWithoutRelief() > 0)
                            && each.end().isAfter(now.minus(memory()));
                    if (each.end().isAfter(now) || (stillCounts && kept.size() < EvictionHistory.MOST_BACKOFFS - 1)) {
                        kept.add(each);
                    }
                });
        return kept;
    }
}
