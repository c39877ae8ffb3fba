package dev.plimsoll.replay;

import dev.plimsoll.model.ResourceName;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;

/** The realtime formula of Katalyst's node agent, which looks only at the latest reading. */
final class KatalystPolicy implements RatioPolicy {
    private final double targetLoad;
    private final double expectedPodLoad;
    private final BigDecimal configured;
    private BigDecimal ratio = BigDecimal.ONE;

    KatalystPolicy(Scenario scenario) {
        targetLoad = scenario.katalystTarget() / 100.0;
        expectedPodLoad = scenario.resource() == ResourceName.CPU ? 0.4 : 0.8;
        configured = scenario.maxRatio();
    }

    @Override
    public BigDecimal ratio() {
        return ratio;
    }

    @Override
    public void observe(Instant at, double used, double requested) {
        double realtime = requested == 0
                ? 1
                : (targetLoad - used) / Math.max(expectedPodLoad, Math.min(1, used / requested)) + requested;
        ratio = BigDecimal.valueOf(realtime)
                .setScale(2, RoundingMode.HALF_EVEN)
                .min(configured)
                .max(BigDecimal.ONE);
    }
}
