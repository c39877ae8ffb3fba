package dev.plimsoll.feature.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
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
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Writes each node's change in one patch. Where the API server refuses that, each policy's part is written by itself, so
 * that one policy's label holds up no other's, nor the taint. One thread writes; any may ask for the failures.
 */
final class NodeWriter {
    static final Duration BACK_OFF = Duration.ofSeconds(5);
    /** A label that every node refuses must not use up the write rate. */
    static final int RETRIES_PER_PASS = 50;

    private record Attempt(String node, NodeChange.Part part) {}

    private record Failure(String why, Instant at) {}

    /** What is left to do on one node in this pass: a patch for each list of parts. */
    private static final class Progress {
        private final Deque<List<NodeChange.Part>> patches = new ArrayDeque<>();
        private NodeChange change;

        Progress(NodeChange change) {
            this.change = change;
        }

        Optional<Step> next() {
            return Optional.ofNullable(patches.peek())
                    .flatMap(parts -> change.only(parts).step());
        }
    }

    private final Map<Attempt, Failure> failures = new ConcurrentHashMap<>();

    /** Gives the outcomes of the patches that were written. */
    List<Outcome> write(List<NodeChange> changes, Function<Plan, List<Outcome>> send, Instant now) {
        Map<String, Progress> nodes = schedule(changes, now);
        List<Outcome> written = new ArrayList<>();
        while (true) {
            List<Step> steps = nodes.values().stream()
                    .flatMap(node -> node.next().stream())
                    .toList();
            if (steps.isEmpty()) {
                return written;
            }
            for (Outcome outcome : send.apply(new Plan(steps))) {
                advance(requireNonNull(nodes.get(outcome.step().target().name())), outcome, now);
                if (outcome.done()) {
                    written.add(outcome);
                }
            }
        }
    }

    /** By mark, the nodes where it cannot be set or removed although these changes ask for that, each with why. */
    Map<NodeMark, SortedMap<String, String>> failures(List<NodeChange> changes) {
        Map<NodeMark, SortedMap<String, String>> byMark = new HashMap<>();
        if (failures.isEmpty()) {
            return byMark;
        }
        for (NodeChange change : changes) {
            for (NodeChange.Part part : change.parts()) {
                Failure failure = failures.get(new Attempt(change.node().name(), part));
                if (failure != null) {
                    Sets.union(part.added(), part.removed())
                            .forEach(mark -> byMark.computeIfAbsent(mark, absent -> new TreeMap<>())
                                    .put(change.node().name(), failure.why()));
                }
            }
        }
        return byMark;
    }

    private Map<String, Progress> schedule(List<NodeChange> changes, Instant now) {
        Map<String, Progress> nodes = new LinkedHashMap<>();
        Map<Attempt, Instant> failed = new LinkedHashMap<>();
        for (NodeChange change : changes) {
            List<NodeChange.Part> untried = new ArrayList<>();
            for (NodeChange.Part part : change.parts()) {
                Attempt attempt = new Attempt(change.node().name(), part);
                Failure failure = failures.get(attempt);
                if (failure == null) {
                    untried.add(part);
                } else {
                    failed.put(attempt, failure.at());
                }
            }
            Progress progress = new Progress(change);
            if (!untried.isEmpty()) {
                progress.patches.add(untried);
            }
            nodes.put(change.node().name(), progress);
        }
        failures.keySet().retainAll(failed.keySet());
        failed.entrySet().stream()
                .filter(attempt -> !now.isBefore(attempt.getValue().plus(BACK_OFF)))
                .sorted(Comparator.comparing(Map.Entry::getValue))
                .limit(RETRIES_PER_PASS)
                .map(Map.Entry::getKey)
                .forEach(attempt ->
                        requireNonNull(nodes.get(attempt.node())).patches.add(List.of(attempt.part())));
        return nodes;
    }

    private void advance(Progress progress, Outcome outcome, Instant now) {
        List<NodeChange.Part> parts = progress.patches.remove();
        NodeChange change = progress.change;
        String node = change.node().name();
        if (outcome.done()) {
            parts.forEach(part -> failures.remove(new Attempt(node, part)));
            progress.change = new NodeChange(
                    NodeInfo.of(outcome.object()), change.only(parts).labels(), change.labels(), change.tainted());
        } else if (outcome.result() != Outcome.Result.FAILED) {
            // The node has changed or gone, or this replica may not write: the next pass decides anew.
            progress.patches.clear();
        } else if (parts.size() > 1 && refusal(requireNonNull(outcome.error()))) {
            parts.forEach(part -> progress.patches.add(List.of(part)));
        } else {
            parts.forEach(part -> failures.put(new Attempt(node, part), new Failure(outcome.problem(), now)));
        }
    }

    /** More patches would not help a server that is away or overloaded. */
    private static boolean refusal(ApiException error) {
        return error.code() != 0 && error.code() != 429;
    }
}
