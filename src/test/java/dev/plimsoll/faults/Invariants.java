package dev.plimsoll.faults;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultiset;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Judges every version of every node and pod, in the order that etcd stored them. It uses none of Plimsoll's code. */
final class Invariants {
    private static final Set<String> OWN_LABELS =
            Set.of(Rules.EARNED, "plimsoll.dev/overcommitted", "plimsoll.dev/draining");
    private static final Duration STORED_TIME_PRECISION = Duration.ofSeconds(1);

    private final Facts facts;
    private final Map<String, JsonNode> nodes = new HashMap<>();
    private final Map<String, JsonNode> pods = new HashMap<>();
    private final List<String> violations = new ArrayList<>();
    private final Multiset<String> tally = TreeMultiset.create();

    Invariants(Facts facts) {
        this.facts = facts;
    }

    List<String> violations() {
        return List.copyOf(violations);
    }

    /** How often each case came up, which shows whether a run put the invariants to the test. */
    Multiset<String> tally() {
        return ImmutableMultiset.copyOf(tally);
    }

    void see(Change change) {
        Map<String, JsonNode> known = change.ofNode() ? nodes : pods;
        String name = Rules.name(change.object());
        JsonNode before = change.deleted() ? known.remove(name) : known.put(name, change.object());
        if (before == null) {
            return;
        }
        tally.add("versions judged");
        othersLabelsStay(before, change);
        if (change.ofNode()) {
            ratioIsAppliedOnce(before, change);
            allocatableCoversRequests(before, change);
        } else {
            busyPodWaits(before, change);
            evictionHasFreshCause(before, change);
        }
    }

    private void ratioIsAppliedOnce(JsonNode before, Change change) {
        List<Double> cpus = Rules.REAL_CPUS.stream().map(Integer::doubleValue).toList();
        for (String section : List.of("capacity", "allocatable")) {
            sizeIsRealTimesRatio(before, change, section, "cpu", cpus, Rules.RATIOS);
            sizeIsRealTimesRatio(
                    before,
                    change,
                    section,
                    "memory",
                    List.of(Rules.amount(Rules.REAL_MEMORY)),
                    List.of(Rules.MEMORY_RATIO));
        }
    }

    private void sizeIsRealTimesRatio(
            JsonNode before, Change change, String section, String resource, List<Double> reals, List<Double> ratios) {
        JsonNode node = change.object();
        String field = section + "_" + resource;
        JsonNode original = node.at("/metadata/annotations").path(Rules.ORIGINAL + field);
        if (!original.isMissingNode() && !reals.contains(Rules.amount(original))) {
            violate(change, "ratio compounded: " + original + " is recorded as its real " + field);
        }
        String pointer = "/status/" + section + "/" + resource;
        double size = Rules.amount(node.at(pointer));
        if (size <= Rules.amount(before.at(pointer))) {
            return;
        }
        tally.add("sizes raised");
        boolean follows = node.at("/metadata/labels").path(Rules.POOL).asText().equals("following");
        boolean explained = reals.contains(size)
                || size == Rules.requested(pods.values(), Rules.name(node), resource)
                || (follows && size <= reals.get(0) * Collections.max(ratios))
                || reals.stream().anyMatch(real -> ratios.contains(size / real));
        if (!explained) {
            violate(change, "ratio compounded: its " + field + " rose to " + node.at(pointer));
        }
    }

    private void allocatableCoversRequests(JsonNode before, Change change) {
        for (String resource : List.of("cpu", "memory")) {
            String pointer = "/status/allocatable/" + resource;
            double allocatable = Rules.amount(change.object().at(pointer));
            if (allocatable >= Rules.amount(before.at(pointer))) {
                continue;
            }
            double requested = Rules.requested(pods.values(), Rules.name(before), resource);
            if (allocatable >= requested) {
                tally.add(allocatable == requested ? "sizes lowered to the requests" : "sizes lowered");
            } else {
                violate(change, "allocatable below requests: " + resource + " " + allocatable + " < " + requested);
            }
        }
    }

    /** A change is seen after it happened, so a pod that seems to go early did. */
    private void busyPodWaits(JsonNode before, Change change) {
        boolean busy = before.at("/metadata/labels/app").asText().equals("worker")
                && before.at("/status/phase").asText().equals("Running")
                && !Rules.leaving(before);
        if (!busy || !(change.deleted() || Rules.leaving(change.object()))) {
            return;
        }
        Instant createdAt =
                Instant.parse(before.at("/metadata/creationTimestamp").asText());
        Duration waited = Duration.between(
                facts.firstAttempt(Rules.name(before), createdAt).orElse(change.seenAt()), change.seenAt());
        if (waited.plus(STORED_TIME_PRECISION).compareTo(Rules.MAX_WAIT) >= 0) {
            tally.add("busy pods held for maxWait");
        } else {
            violate(change, "busy pod deleted early: after " + waited.toMillis() + " ms");
        }
    }

    /** The run itself evicts only pods with no policy. */
    private void evictionHasFreshCause(JsonNode before, Change change) {
        if (evictedAt(before).isPresent() || !before.at("/metadata/labels").has("telemetry-policy")) {
            return;
        }
        evictedAt(change.object()).ifPresent(at -> {
            tally.add("evictions");
            String node = before.at("/spec/nodeName").asText();
            if (!facts.servedHotBetween(node, at.minus(Rules.MAX_METRIC_AGE), at.plus(STORED_TIME_PRECISION))) {
                violate(change, "eviction on stale data: no fresh reading showed " + node + " hot at " + at);
            }
        });
    }

    private static Optional<Instant> evictedAt(JsonNode pod) {
        return pod.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("reason").asText().equals("EvictionByEvictionAPI"))
                .map(condition ->
                        Instant.parse(condition.path("lastTransitionTime").asText()))
                .findFirst();
    }

    private void othersLabelsStay(JsonNode before, Change change) {
        if (edit(change.object()) <= edit(before) && !othersMarks(before).equals(othersMarks(change.object()))) {
            violate(
                    change,
                    "another's label or taint touched: "
                            + Sets.symmetricDifference(othersMarks(before), othersMarks(change.object())));
        }
    }

    private static long edit(JsonNode object) {
        return object.at("/metadata/annotations").path(Rules.EDIT).asLong();
    }

    private static Set<String> othersMarks(JsonNode object) {
        Stream<String> labels = object.at("/metadata/labels")
                .propertyStream()
                .filter(label -> !OWN_LABELS.contains(label.getKey()))
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .filter(label -> !label.equals(Rules.VIOLATING + "=violating"));
        Stream<String> taints = object.at("/spec/taints")
                .valueStream()
                .filter(taint -> !Set.of(Rules.HOT_TAINT, Rules.HELD_TAINT)
                        .contains(taint.path("key").asText()))
                .map(JsonNode::toString);
        return Stream.concat(labels, taints).collect(toSet());
    }

    private void violate(Change change, String what) {
        violations.add("%s at revision %d, seen %s: %s"
                .formatted(Rules.name(change.object()), change.revision(), change.seenAt(), what));
    }
}
