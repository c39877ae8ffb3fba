package dev.plimsoll.runtime.write;

import dev.plimsoll.model.meta.ObjectRef;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Writes objects' status, some in each pass and with namespaces taking turns, so that one with thousands of objects
 * delays neither the pass nor another's status. Not thread-safe.
 */
final class StatusTurns {
    static final int WRITES_PER_PASS = 100;
    /** TAS's own role may not write status; asking at every pass would only fill the audit log. */
    private static final Duration BACK_OFF_WHEN_FORBIDDEN = Duration.ofMinutes(1);

    private record Turn(Step step, int inNamespace) {}

    /** For each object whose status was due in the last pass too, since when it may be written. */
    private final Map<ObjectRef, Instant> dueSince = new HashMap<>();

    void write(Plan due, Function<Plan, List<Outcome>> send, Instant now) {
        dueSince.keySet().retainAll(due.steps().stream().map(Step::target).collect(Collectors.toSet()));
        due.steps().forEach(step -> dueSince.putIfAbsent(step.target(), now));
        Map<String, Integer> taken = new HashMap<>();
        List<Turn> turns = due.steps().stream()
                .filter(step -> !dueSince.getOrDefault(step.target(), now).isAfter(now))
                .sorted(Comparator.comparing(step -> dueSince.getOrDefault(step.target(), now)))
                .map(step -> new Turn(step, taken.merge(step.target().namespace(), 1, Integer::sum)))
                .toList();
        Plan plan = new Plan(turns.stream()
                .sorted(Comparator.comparingInt(Turn::inNamespace))
                .limit(WRITES_PER_PASS)
                .map(Turn::step)
                .toList());
        for (Outcome outcome : send.apply(plan)) {
            if (outcome.error() != null && outcome.error().forbidden()) {
                dueSince.put(outcome.step().target(), now.plus(BACK_OFF_WHEN_FORBIDDEN));
            } else {
                dueSince.remove(outcome.step().target());
            }
        }
    }
}
