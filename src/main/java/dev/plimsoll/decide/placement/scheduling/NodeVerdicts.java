package dev.plimsoll.decide.placement.scheduling;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.decide.placement.Finding;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.StrategyType;
import dev.plimsoll.model.Size;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one policy says of every node, for any of its pods. */
public final class NodeVerdicts {
    /** The score of a node that the policy has no opinion on. */
    public static final int UNSCORED = -1;

    public static final int BEST_SCORE = 10;

    public static final String TOO_SMALL = "node(s) really have less CPU or memory than the pod requests";

    private final @Nullable PlacementPolicy policy;
    private final Readings readings;
    private final List<Finding> rejections = new ArrayList<>();

    /** With no policy every node passes and none is scored. */
    public NodeVerdicts(@Nullable PlacementPolicy policy, Readings readings) {
        this.policy = policy;
        this.readings = readings;
        if (policy == null) {
            return;
        }
        for (Strategy strategy : policy.strategies()) {
            if (strategy.type() instanceof StrategyType.Filtering filtering) {
                rejections.addAll(filtering.reject(strategy, readings));
            }
        }
        if (policy.denyMissing()) {
            policy.schedulingMetrics()
                    .forEach(metric -> rejections.add(new Finding(
                            readings.missing(metric), policy.id().name() + ": no fresh reading of " + metric)));
        }
    }

    private NodeVerdicts(NodeVerdicts others, Finding first) {
        policy = others.policy;
        readings = others.readings;
        rejections.add(first);
        rejections.addAll(others.rejections);
    }

    /** For a pod with these requests. Overcommit lets many pods share a node, but makes no room for one that is larger. */
    public NodeVerdicts forRequests(Size requests) {
        BitSet small = readings.nodes().smallerThan(requests);
        return small.isEmpty() ? this : new NodeVerdicts(this, new Finding(small, TOO_SMALL));
    }

    public Readings readings() {
        return readings;
    }

    /** Why the node is rejected, in constant words; null if it passes. */
    public @Nullable String rejection(String node) {
        return rejection(readings.nodes().row(node));
    }

    public @Nullable String[] rejections(int... rows) {
        @Nullable String[] reasons = new String[rows.length];
        Arrays.setAll(reasons, i -> rejection(rows[i]));
        return reasons;
    }

    private @Nullable String rejection(int row) {
        for (int i = 0; i < rejections.size(); i++) {
            if (rejections.get(i).rows().get(row)) {
                return rejections.get(i).reason();
            }
        }
        return null;
    }

    /** The rows of the known nodes that pass. */
    public BitSet passing() {
        BitSet passing = new BitSet();
        passing.set(0, readings.nodes().count());
        rejections.forEach(finding -> passing.andNot(finding.rows()));
        return passing;
    }

    /** How good each candidate is, from 0 to 1, or NaN. Where several strategies score, their mean. */
    public double[] ratings(List<String> candidates) {
        return ratings(Candidates.named(candidates).rowsIn(readings.nodes()));
    }

    public double[] ratings(int... rows) {
        double[] total = new double[rows.length];
        int strategies = 0;
        for (Strategy strategy : policy == null ? List.<Strategy>of() : policy.strategies()) {
            if (strategy.type() instanceof StrategyType.Scoring scoring
                    && !strategy.rules().isEmpty()) {

                double[] ratings = scoring.rate(strategy, requireNonNull(policy), readings, rows);
                for (int i = 0; i < total.length; i++) {
                    total[i] += ratings[i];
                }
                strategies++;
            }
        }
        for (int i = 0; i < total.length; i++) {
            total[i] = strategies == 0 ? Double.NaN : total[i] / strategies;
        }
        return total;
    }

    /** A rating as the scheduler gets it: 0 to 10, or {@link #UNSCORED}. */
    public static int score(double rating) {
        return Double.isNaN(rating) ? UNSCORED : (int) Math.round(rating * BEST_SCORE);
    }
}
