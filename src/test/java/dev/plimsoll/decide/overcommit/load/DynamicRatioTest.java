package dev.plimsoll.decide.overcommit.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.Reading;
import dev.plimsoll.model.ResourceName;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class DynamicRatioTest {
    private static final RatioTiming TIMING = RatioTiming.of(Duration.ofSeconds(5), Duration.ofMinutes(3));
    private static final DynamicRatio RULE = new DynamicRatio(new BigDecimal("1.5"), BigDecimal.TEN, 80);
    private static final Duration READING_EVERY = Duration.ofSeconds(15);

    /** A node whose pods request twice its real size. */
    private static final class Node {
        private Instant now = Instant.EPOCH;
        private LoadHistory history;
        private BigDecimal ratio = RULE.fallback();
        private double requested = 2;
        private boolean dated = true;

        Node(ResourceName resource) {
            history = LoadHistory.empty(resource, now);
        }

        /** Gives each new ratio. A reading of NaN is a missing one. */
        List<Double> run(int minutes, DoubleSupplier percent) {
            List<Double> changes = new ArrayList<>();
            for (int i = 0; i < Duration.ofMinutes(minutes).dividedBy(READING_EVERY); i++) {
                now = now.plus(READING_EVERY);
                double use = percent.getAsDouble();
                if (!Double.isNaN(use)) {
                    history = history.with(new Reading(BigDecimal.valueOf(use), now, dated), requested, ratio, TIMING);
                }
                BigDecimal next = RULE.next(ratio, history, TIMING, now).ratio();
                if (next.compareTo(ratio) != 0) {
                    changes.add(next.doubleValue());
                }
                ratio = next;
            }
            return changes;
        }

        void restart() {
            history = LoadHistory.empty(history.resource(), now);
        }
    }

    private final Node node = new Node(ResourceName.CPU);

    @Test
    void risesByATenthAMinuteToWhatTheLoadSupports() {
        assertThat(node.run(1, () -> 40)).isEmpty();
        assertThat(node.run(3, () -> 40)).containsExactly(1.65, 1.81, 1.99);
        node.run(120, () -> 40);
        assertThat(node.ratio.doubleValue()).isBetween(3.92, 4.0);
    }

    @Test
    void fallsWhenAHighLoadLastsAndRemembersItForTheWindow() {
        node.run(240, () -> 40);
        assertThat(node.run(2, () -> 80)).hasSize(1);
        assertThat(node.ratio.doubleValue()).isBetween(1.7, 2.0);
        node.run(50, () -> 40);
        assertThat(node.ratio.doubleValue()).isLessThanOrEqualTo(2.0);
        node.run(30, () -> 40);
        assertThat(node.ratio.doubleValue()).isGreaterThan(3.5);
    }

    @Property(tries = 20, seed = "4")
    void aSteadyLoadCausesNoWritesEvenOverARestart(@ForAll long seed) {
        Node steady = new Node(ResourceName.CPU);
        Random noise = new Random(seed);
        DoubleSupplier use = () -> 39 + 2 * noise.nextDouble();
        steady.run(240, use);
        assertThat(steady.run(240, use)).isEmpty();
        steady.restart();
        assertThat(steady.run(30, use)).isEmpty();
    }

    @Test
    void aRestartDoesNotTakeAQuietSpellForRoom() {
        node.run(120, () -> 44);
        node.restart();
        assertThat(node.run(15, () -> 40)).isEmpty();
    }

    @Test
    void missingReadingsHoldItAndThenBringTheStaticRatioBack() {
        node.run(5, () -> 10);
        assertThat(node.run(15, () -> Double.NaN)).isEmpty();
        assertThat(node.run(1, () -> Double.NaN)).containsExactly(1.5);
    }

    @Test
    void missingReadingsNeverRaiseItToTheStaticRatio() {
        node.requested = 1;
        assertThat(node.run(1, () -> 95)).containsExactly(1.0);
        assertThat(node.run(120, () -> Double.NaN)).isEmpty();
    }

    @Test
    void aReadingOfUnknownAgeOnlyLowersIt() {
        node.dated = false;
        assertThat(node.run(30, () -> 10)).isEmpty();
        node.run(2, () -> 160);
        assertThat(node.ratio).isEqualByComparingTo("1");
    }

    @Test
    void anEmptyNodeIsNoProofOfRoom() {
        node.requested = 0;
        node.run(120, () -> 0);
        assertThat(node.ratio.doubleValue()).isBetween(1.95, 2.0);
    }

    @Test
    void podsThatHaveJustLeftDoNotLookLikeABurst() {
        node.run(120, () -> 40);
        node.requested = 1;
        List<Double> lagging = new ArrayList<>(List.of(40.0));
        assertThat(node.run(5, () -> lagging.isEmpty() ? 20 : lagging.remove(0)))
                .isEmpty();
    }

    @Test
    void memoryRisesMoreSlowlyAndKeepsMoreRoom() {
        Node memory = new Node(ResourceName.MEMORY);
        assertThat(memory.run(4, () -> 40)).isEmpty();
        for (Node each : List.of(node, memory)) {
            Random noise = new Random(1);
            for (int spell = 0; spell < 48; spell++) {
                double use = 35 + 10 * noise.nextDouble();
                each.run(20, () -> use);
            }
        }
        assertThat(memory.ratio).isLessThan(node.ratio);
    }
}
