package dev.plimsoll.rebalance;

import com.google.common.collect.Comparators;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.placement.Readings;
import dev.plimsoll.rebalance.Move.Result;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Follows evictions to their result, and says from those results which workloads to leave alone. */
record Ledger(Duration backoff) {
    /** A replacement that takes longer is not coming. A workload with an unready pod stays put all the same. */
    private static final Duration LONGEST_MOVE = Duration.ofMinutes(10);
    /** Readings lag, so one move that shows no relief proves little. */
    private static final int MOVES_WITHOUT_RELIEF = 3;

    private static final int MOST_DOUBLINGS = 3;
    private static final int MOST_KEPT = 3 * Config.MOST_PER_MINUTE;

    /** One Rebalancer's moves, brought up to date. */
    List<Move> advance(List<Move> moves, Workloads workloads, Heat heat, Readings readings) {
        List<Move> kept = moves.stream()
                .map(move -> move.result() == Result.MOVING ? follow(move, workloads, heat, readings) : move)
                .map(move -> bounced(move, workloads, heat, readings.now())
                        ? move.ended(Result.BOUNCED, readings.now())
                        : move)
                .filter(move -> move.evictedWithin(memory(move), readings.now()))
                .toList();
        return kept.subList(Math.max(0, kept.size() - MOST_KEPT), kept.size());
    }

    private Duration memory(Move move) {
        return LONGEST_MOVE.plus(move.result() == Result.HELPED ? backoff : backoff.multipliedBy(4L << MOST_DOUBLINGS));
    }

    private static Move follow(Move begun, Workloads workloads, Heat heat, Readings readings) {
        Instant now = readings.now();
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
        Heat.Spell spell = heat.spells().get(move.node());
        boolean shown = spell == null
                ? heat.measured(move.node(), readings)
                : move.shownBy(spell.last().takenAt());
        if (move.replacement() != null && shown) {
            boolean eased = spell == null || heat.excess(move.node(), readings) < move.excess();
            return move.ended(eased ? Result.HELPED : Result.NO_RELIEF, now);
        }
        if (!move.evictedWithin(LONGEST_MOVE, now)) {
            return move.ended(move.replacement() == null ? Result.NOT_REPLACED : Result.NO_RELIEF, now);
        }
        return move;
    }

    /** This is also what keeps a replacement from being moved in its turn. */
    private boolean bounced(Move move, Workloads workloads, Heat heat, Instant now) {
        return move.replacement() != null
                && move.result() != Result.BOUNCED
                && (move.result() == Result.MOVING || move.evictedWithin(backoff, now))
                && workloads.podsOf(move.workload()).stream()
                        .filter(pod -> pod.ref().key().equals(move.replacement()))
                        .anyMatch(pod -> pod.nodeName().equals(move.node()) || heat.hot(pod.nodeName()));
    }

    /** Until when to leave the workload alone, given its moves, oldest first. The time may have passed. */
    Instant backsOffUntil(List<Move> moves) {
        Instant until = Instant.MIN;
        int failures = 0;
        int withoutRelief = 0;
        for (Move move : moves) {
            withoutRelief = move.result() == Result.NO_RELIEF ? withoutRelief + 1 : 0;
            if (move.result() == Result.BOUNCED
                    || move.result() == Result.NOT_REPLACED
                    || withoutRelief >= MOVES_WITHOUT_RELIEF) {
                Duration rest = backoff.multipliedBy(1L << Math.min(failures++, MOST_DOUBLINGS));
                until = Comparators.max(until, Instant.parse(move.resultAt()).plus(rest));
            }
        }
        return until;
    }
}
