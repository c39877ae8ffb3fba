package dev.plimsoll.feature.placement;

import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.scheduling.Candidates;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The scheduler's three questions, answered from memory. Thread-safe. */
public final class Placer {
    private final Function<PodInfo, Optional<PlacementPolicy>> policies;
    private final Supplier<ClusterSnapshot> snapshots;
    private final ReadingsCache cache;
    private final ExtenderCalls calls;

    Placer(
            Function<PodInfo, Optional<PlacementPolicy>> policies,
            Supplier<ClusterSnapshot> snapshots,
            ReadingsCache cache,
            ExtenderCalls calls) {
        this.policies = policies;
        this.snapshots = snapshots;
        this.cache = cache;
        this.calls = calls;
    }

    /** For each candidate why it is rejected, or null. */
    public @Nullable String[] filter(ExtenderCalls.Connection connection, PodInfo pod, Candidates candidates) {
        NodeVerdicts verdicts = verdicts(connection, pod, List.of());
        int[] rows = candidates.rowsIn(verdicts.readings().nodes());
        @Nullable String[] rejections = verdicts.rejections(rows);
        int first = Arrays.asList(rejections).indexOf(null);
        // With one node left the scheduler does not ask for scores.
        if (first >= 0 && first == Arrays.asList(rejections).lastIndexOf(null)) {
            assume(connection, pod, verdicts, rows[first]);
        }
        return rejections;
    }

    /** For each candidate its {@linkplain NodeVerdicts#score score}. */
    public int[] prioritize(ExtenderCalls.Connection connection, PodInfo pod, Candidates candidates) {
        NodeVerdicts verdicts = verdicts(connection, pod, List.of());
        int[] rows = candidates.rowsIn(verdicts.readings().nodes());
        double[] ratings = verdicts.ratings(rows);
        int[] scores = new int[ratings.length];
        int best = -1;
        for (int i = 0; i < scores.length; i++) {
            scores[i] = NodeVerdicts.score(ratings[i]);
            if (scores[i] != NodeVerdicts.UNSCORED && (best < 0 || ratings[i] > ratings[best])) {
                best = i;
            }
        }
        if (best >= 0) {
            assume(connection, pod, verdicts, rows[best]);
        }
        return scores;
    }

    /** For each candidate why the filter would reject it even with those victims gone, or null. */
    public @Nullable String[] preempt(
            ExtenderCalls.Connection connection, PodInfo pod, Candidates candidates, List<String> victimUids) {
        NodeVerdicts verdicts = verdicts(connection, pod, victimUids);
        return verdicts.rejections(candidates.rowsIn(verdicts.readings().nodes()));
    }

    private void assume(ExtenderCalls.Connection connection, PodInfo pod, NodeVerdicts verdicts, int row) {
        NodeRows nodes = verdicts.readings().nodes();
        if (row < nodes.count()) {
            calls.assume(connection, pod, nodes.name(row));
        }
    }

    private NodeVerdicts verdicts(ExtenderCalls.Connection connection, PodInfo pod, List<String> victimUids) {
        ClusterSnapshot cluster = snapshots.get();
        Readings readings = cache.expected(cluster, calls.asked(connection, pod, cluster.now()), victimUids);
        return new NodeVerdicts(policies.apply(pod).orElse(null), readings).forRequests(pod.requests());
    }
}
