package dev.plimsoll.feature.placement;

import dev.plimsoll.decide.placement.DesiredMark;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.Strategy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * What all strategies ask for in one pass.
 *
 * @param earnings where two give a node the same key, the earlier wins
 * @param claims the marks that belong to a policy, and how each is treated on a node that does not earn it
 * @param tainting the strategies by which nodes earn the taint
 */
public record Enforcement(List<DesiredMark> earnings, Map<NodeMark, Claim> claims, List<Strategy> tainting) {
    /**
     * Why an unearned mark might stay.
     *
     * @param uncertain a metric has not been heard from since this process started
     * @param frozen the strategy is not being run
     */
    public record Claim(Duration holdFor, boolean uncertain, boolean frozen) {
        static final Claim NONE = new Claim(Duration.ZERO, false, false);
        static final Claim FROZEN = new Claim(Duration.ZERO, false, true);

        Claim strongest(Claim other) {
            return new Claim(
                    Collections.max(List.of(holdFor, other.holdFor)),
                    uncertain || other.uncertain,
                    frozen || other.frozen);
        }
    }
}
