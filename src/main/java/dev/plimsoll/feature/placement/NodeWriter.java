package dev.plimsoll.feature.placement;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes each node's change in one patch. Where the API server refuses that, each policy's part is written by itself, so
 * that one policy's label holds up no other's, nor the taint. One thread writes; any may ask for the failures.
 */
final class NodeWriter {
    static final Duration BACK_OFF = Duration.ofSeconds(5);
    /** A label that every node refuses must not use up the write rate. */
    static final int RETRIES_PER_PASS = 50;

    private record Attempt(String node, Set<NodeMark> marks) {
        static Attempt of(NodePatch part) {
            return new Attempt(part.node().name(), part.marks());
        }
    }

    private record Failure(String why, Instant at) {}

    private final Map<Attempt, Failure> failures = new ConcurrentHashMap<>();

    /** Gives the actions that were carried out. */
    List<Action> write(List<Action> actions, Function<Plan, List<Outcome>> send, Instant now) {
        Map<String, Deque<NodePatch>> queues = schedule(NodePatch.of(actions), now);
        List<Action> done = new ArrayList<>();
        while (!queues.isEmpty()) {
            Plan plan = new Plan(queues.values().stream()
                    .map(queue -> queue.element().step())
                    .toList());
            for (Outcome outcome : send.apply(plan)) {
                Deque<NodePatch> queue =
                        requireNonNull(queues.get(outcome.step().target().name()));
                NodePatch sent = queue.remove();
                advance(queue, sent, outcome, now);
                if (outcome.done()) {
                    done.addAll(sent.actions());
                }
            }
            queues.values().removeIf(Deque::isEmpty);
        }
        return done;
    }

    /** By mark, the nodes where it cannot be set or removed although these actions ask for that, each with why. */
    Map<NodeMark, SortedMap<String, String>> failures(List<Action> actions) {
        Map<NodeMark, SortedMap<String, String>> byMark = new HashMap<>();
        if (failures.isEmpty()) {
            return byMark;
        }
        NodePatch.of(actions).stream()
                .flatMap(patch -> patch.parts().stream())
                .map(Attempt::of)
                .forEach(attempt -> {
                    Failure failure = failures.get(attempt);
                    if (failure != null) {
                        attempt.marks()
                                .forEach(mark -> byMark.computeIfAbsent(mark, absent -> new TreeMap<>())
                                        .put(attempt.node(), failure.why()));
                    }
                });
        return byMark;
    }

    /** By node: one patch with the parts that have not failed, and then those that are due again, one by one. */
    private Map<String, Deque<NodePatch>> schedule(List<NodePatch> patches, Instant now) {
        Map<String, Deque<NodePatch>> queues = new LinkedHashMap<>();
        Consumer<NodePatch> enqueue =
                patch -> queues.computeIfAbsent(patch.node().name(), absent -> new ArrayDeque<>())
                        .add(patch);
        Map<Attempt, NodePatch> failed = new HashMap<>();
        for (NodePatch patch : patches) {
            List<NodePatch> untried = new ArrayList<>();
            for (NodePatch part : patch.parts()) {
                if (failures.containsKey(Attempt.of(part))) {
                    failed.put(Attempt.of(part), part);
                } else {
                    untried.add(part);
                }
            }
            if (!untried.isEmpty()) {
                enqueue.accept(NodePatch.merge(patch.node(), untried));
            }
        }
        failures.keySet().retainAll(failed.keySet());
        failures.entrySet().stream()
                .filter(failure -> !now.isBefore(failure.getValue().at().plus(BACK_OFF)))
                .sorted(Comparator.comparing(failure -> failure.getValue().at()))
                .limit(RETRIES_PER_PASS)
                .forEach(failure -> enqueue.accept(requireNonNull(failed.get(failure.getKey()))));
        return queues;
    }

    private void advance(Deque<NodePatch> queue, NodePatch sent, Outcome outcome, Instant now) {
        List<NodePatch> parts = sent.parts();
        if (outcome.done()) {
            parts.forEach(part -> failures.remove(Attempt.of(part)));
            for (int left = queue.size(); left > 0; left--) {
                queue.add(NodePatch.merge(NodeInfo.of(outcome.object()), List.of(queue.remove())));
            }
        } else if (outcome.result() != Outcome.Result.FAILED) {
            // The node has changed or gone, or this replica may not write: the next pass decides anew.
            queue.clear();
        } else if (parts.size() > 1 && refusal(requireNonNull(outcome.error()))) {
            queue.addAll(parts);
        } else {
            parts.forEach(part -> failures.put(Attempt.of(part), new Failure(outcome.problem(), now)));
        }
    }

    /** More patches would not help a server that is away or overloaded. */
    private static boolean refusal(ApiException error) {
        return error.code() != 0 && error.code() != 429;
    }
}
