package dev.plimsoll.feature.placement;

import static dev.plimsoll.feature.placement.Scene.above;
import static dev.plimsoll.feature.placement.Scene.strategy;
import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.DesiredMark;
import dev.plimsoll.decide.placement.Finding;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.StrategyType;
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

    private final Scene scene = new Scene("a");
    private final StrategyRegistry registry = scene.registry;

    private Strategy make(String metadata, String type, String... rules) {
        return scene.policy(metadata, strategy(type, rules)).strategies().get(0);
    }

    @Test
    void aNewTypeIsOneClassAndItsFailureStopsNoOther() {
        Quarantine quarantine = new Quarantine();
        registry.register(quarantine);
        PlacementPolicy policy = scene.policy(
                "name: p", strategy("quarantine", above("m", 1)) + "," + strategy("deschedule", above("m", 1)));
        scene.read("m", "5");
        scene.pass();
        assertThat(scene.labels("a")).containsOnlyKeys("quarantined", "p");
        assertThat(scene.verdicts(policy).rejection("a")).isEqualTo("quarantined: m > 1");
        quarantine.broken = true;
        scene.read("m", "0");
        scene.pass();
        assertThat(scene.labels("a")).containsOnlyKeys("quarantined");
    }

    @Test
    void addSkipsDuplicatesAndWhatCannotBeEnforced() {
        registry.add(make("name: p", "deschedule", above("m", 1)));
        registry.add(make("name: p", "deschedule", above("m", 1, "labels=ignored")));
        registry.add(make("name: p, namespace: other", "deschedule", above("m", 1)));
        registry.add(make("name: p", "labeling", above("m", 1, "a=1")));
        registry.add(make("name: p", "labeling", above("m", 1, "a=2")));
        registry.add(make("name: p", "dontschedule", above("m", 1)));
        registry.add(make("name: p", "scheduleonmetric", above("m", 1)));
        assertThat(registry.types()).containsExactly("deschedule", "dontschedule", "labeling", "scheduleonmetric");
        assertThat(registry.types().stream()
                        .map(type -> registry.strategies(type).size()))
                .containsExactly(2, 0, 2, 0);
    }

    @Test
    void aStrategyWithNoRulesEqualsNothing() {
        Strategy empty = make("name: p", "deschedule");
        registry.add(empty);
        registry.add(empty);
        assertThat(registry.strategies("deschedule")).hasSize(2);
    }

    @Test
    void removeCleansUpEvenWhenNothingMatched() {
        scene.add(node("a").label("p", "violating"));
        assertThat(scene.enforce().steps()).isEmpty();
        registry.remove(make("name: p", "deschedule", above("m", 1)));
        scene.enforce();
        assertThat(scene.labels("a")).isEmpty();
    }

    @Test
    void unregisterDropsTheTypeWithNoCleanupAndRegisterStartsEmpty() {
        Strategy strategy = make("name: p", "deschedule", above("m", 1));
        scene.read("m", "5");
        scene.pass();
        registry.unregister("deschedule");
        registry.unregister("unknown");
        registry.add(strategy);
        scene.enforce();
        assertThat(registry.isRegistered("deschedule")).isFalse();
        assertThat(scene.labels("a")).containsOnlyKeys("p");
        registry.register(new Deschedule());
        registry.add(strategy);
        assertThat(registry.strategies("deschedule")).containsExactly(strategy);
        registry.register(new Deschedule());
        assertThat(registry.strategies("deschedule")).isEmpty();
    }
}
