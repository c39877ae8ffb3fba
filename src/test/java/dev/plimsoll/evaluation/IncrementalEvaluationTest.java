package dev.plimsoll.evaluation;

import static dev.plimsoll.evaluation.Policies.HEALTH_FROM_DATA;
import static dev.plimsoll.evaluation.Policies.configMap;
import static dev.plimsoll.evaluation.Policies.configMapsIn;
import static dev.plimsoll.evaluation.Policies.healthCheck;
import static dev.plimsoll.evaluation.Policies.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.evaluation.policy.Candidate;
import dev.plimsoll.evaluation.policy.Inventory;
import dev.plimsoll.evaluation.policy.KubernetesVersion;
import dev.plimsoll.evaluation.policy.Policy;
import dev.plimsoll.evaluation.policy.PolicyKind;
import dev.plimsoll.evaluation.policy.Result;
import dev.plimsoll.evaluation.policy.Selector;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.testing.Eventually;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class IncrementalEvaluationTest {
    private static final ScriptLimits LIMITS = new ScriptLimits(Duration.ofMinutes(1), 64 << 20);
    private static final ObjectNode TEMPLATE = configMap("a", "x", "{}");

    private static Result evaluate(Policy policy, Collection<Candidate> objects) {
        return policy.evaluate(new Inventory() {
            @Override
            public List<Candidate> objects(Selector selector) {
                return objects.stream().sorted(Candidate.LIST_ORDER).toList();
            }

            @Override
            public KubernetesVersion version() {
                throw new AssertionError();
            }
        });
    }

    private static Policy compile(String accept) {
        ObjectNode check = healthCheck("h", configMapsIn("a"), HEALTH_FROM_DATA);
        with(
                check,
                "/spec/resourceSelectors/0",
                "evaluate",
                "function evaluate() return {matching = " + accept + "} end");
        return Policy.compile(PolicyKind.HEALTH_CHECK, check.path("spec"), LIMITS);
    }

    private static Candidate candidate(int number, String health) {
        return new Candidate(
                with(with(TEMPLATE.deepCopy(), "/metadata", "name", "m" + number), "/data", "health", health));
    }

    @Property(tries = 30, seed = "6")
    void rememberingNeverChangesAResult(
            @ForAll @net.jqwik.api.constraints.Size(max = 25) List<@IntRange(max = 23) Integer> changes) {
        String accept = "obj.data.health ~= 'Suspended'";
        Policy warm = compile(accept);
        Map<Integer, Candidate> objects = new HashMap<>();
        for (int change : changes) {
            if (change % 4 == 3) {
                objects.remove(change / 4);
            } else {
                objects.put(
                        change / 4,
                        candidate(
                                change / 4,
                                List.of("Healthy", "Degraded", "Suspended").get(change % 4)));
            }
            assertThat(evaluate(warm, objects.values())).isEqualTo(evaluate(compile(accept), objects.values()));
        }
    }

    @Test
    void aScriptThatReadsTheClockIsRunAgainOnTheSameObjects() {
        Policy policy = compile("os.time() % 2 == 0");
        List<Candidate> objects = List.of(candidate(1, "Healthy"));
        Result first = evaluate(policy, objects);
        Eventually.eventually(() -> assertThat(evaluate(policy, objects)).isNotEqualTo(first));
    }
}
