package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPolicy.above;
import static dev.plimsoll.testing.TestPolicy.strategy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.DesiredMark;
import dev.plimsoll.decide.placement.Finding;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.StrategyType;
import dev.plimsoll.decide.placement.labels.LabelState;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StrategyRegistryTest {
    /** A whole new strategy type. */
    private static final class Quarantine implements StrategyType.Enforceable, StrategyType.Filtering {
        private static final NodeMark MARK = new NodeMark("quarantined", "true");
        private boolean broken;

        @Override
        public String name() {
            return "quarantine";
        }

        @Override
        public List<Finding> reject(Strategy strategy, Readings readings) {
            return readings.violations(strategy, "quarantined");
        }

        @Override
        public Set<NodeMark> declares(Strategy strategy) {
            return Set.of(MARK);
        }

        @Override
        public List<DesiredMark> enforce(Strategy strategy, Readings readings) {
            if (broken) {
                throw new IllegalStateException("broken on purpose");
            }
            return DesiredMark.forViolating(MARK, strategy, readings);
        }
    }

    private final LabelLoop loop = new LabelLoop("a");
    private final StrategyRegistry registry = loop.registry;

    @Test
    void aNewTypeIsOneClassAndItsFailureStopsNoOther() {
        Quarantine quarantine = new Quarantine();
        registry.register(quarantine);
        PlacementPolicy policy = loop.policy(
                "name: p", strategy("quarantine", above("m", 1)) + "," + strategy("deschedule", above("m", 1)));
        loop.read("m", "5");
        loop.pass();
        assertThat(loop.labels("a")).containsOnlyKeys("quarantined", "p");
        assertThat(new NodeVerdicts(policy, Readings.of(loop.cluster)).rejection("a"))
                .isEqualTo("quarantined: m > 1");
        quarantine.broken = true;
        loop.read("m", "0");
        loop.pass();
        assertThat(loop.labels("a")).containsOnlyKeys("quarantined");
    }

    @Test
    void theLabelOfADeletedPolicyGoesEvenIfItWasNeverRecorded() {
        loop.add(node("a").label("p", "violating"));
        loop.policy("name: p", strategy("deschedule", above("m", 1)));
        loop.read("m", "5");
        loop.decision = registry.enforce(loop.cluster, loop.config(), LabelState.NONE);

        loop.policies.clear();
        loop.pass();
        assertThat(loop.labels("a")).isEmpty();
    }

    @Test
    void anUnregisteredTypeLeavesItsLabelsUntilItIsRegisteredAgain() {
        loop.policy("name: p", strategy("deschedule", above("m", 1)));
        loop.read("m", "5");
        loop.pass();

        registry.unregister("deschedule");
        registry.unregister("unknown");
        loop.read("m", "0");
        loop.pass();
        assertThat(registry.types()).containsOnlyKeys("dontschedule", "labeling", "scheduleonmetric");
        assertThat(loop.labels("a")).containsOnlyKeys("p");

        registry.register(new Deschedule());
        loop.pass();
        assertThat(loop.labels("a")).isEmpty();
    }
}
