package dev.plimsoll.placement;

import dev.plimsoll.cluster.PodInfo;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's two questions, answered from memory. Each answer also notes where the pod is likely to go.
 * Thread-safe.
 */
public final class Placer {
    private final Function<PodInfo, Optional<Policy>> policies;
    private final Forecast forecast;
    private final Clock clock;

    Placer(Function<PodInfo, Optional<Policy>> policies, Forecast forecast, Clock clock) {
        this.policies = policies;
        this.forecast = forecast;
        this.clock = clock;
    }

    /** For each candidate why it is rejected, or null. */
    public @Nullable String[] filter(PodInfo pod, Candidates candidates) {
        Verdicts verdicts = verdicts(pod);
        int[] rows = candidates.rowsIn(verdicts.readings().nodes());
        @Nullable String[] rejections = new String[rows.length];
        int passing = 0;
        int last = 0;
        for (int i = 0; i < rejections.length; i++) {
            rejections[i] = verdicts.rejection(rows[i]);
            if (rejections[i] == null) {
                passing++;
                last = i;
            }
        }
        // With one node left the scheduler does not ask for scores.
        if (passing == 1) {
            guess(pod, verdicts, rows[last]);
        }
        return rejections;
    }

    /** For each candidate its {@linkplain Verdicts#score score}. */
    public int[] prioritize(PodInfo pod, Candidates candidates) {
        Verdicts verdicts = verdicts(pod);
        int[] rows = candidates.rowsIn(verdicts.readings().nodes());
        double[] ratings = verdicts.ratings(rows);
        int[] scores = new int[ratings.length];
        int best = -1;
        for (int i = 0; i < scores.length; i++) {
            scores[i] = Verdicts.score(ratings[i]);
            if (scores[i] != Verdicts.UNSCORED && (best < 0 || ratings[i] > ratings[best])) {
                best = i;
            }
        }
        if (best >= 0) {
            guess(pod, verdicts, rows[best]);
        }
        return scores;
    }

    private void guess(PodInfo pod, Verdicts verdicts, int row) {
        NodeRows nodes = verdicts.readings().nodes();
        if (row < nodes.count()) {
            forecast.guess(pod, nodes.name(row), clock.instant());
        }
    }

    private Verdicts verdicts(PodInfo pod) {
        // On a second attempt the pod must not be held against its own first choice.
        forecast.dropGuess(pod);
        return new Verdicts(policies.apply(pod).orElse(null), forecast.expected(clock.instant()));
    }
}
