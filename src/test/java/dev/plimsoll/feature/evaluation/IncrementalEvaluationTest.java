package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.feature.evaluation.Policies.HEALTH_FROM_DATA;
import static dev.plimsoll.feature.evaluation.Policies.configMap;
import static dev.plimsoll.feature.evaluation.Policies.configMapsIn;
import static dev.plimsoll.feature.evaluation.Policies.evaluate;
import static dev.plimsoll.feature.evaluation.Policies.healthCheck;
import static dev.plimsoll.feature.evaluation.Policies.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.CachedObject;
import dev.plimsoll.feature.evaluation.policy.CompiledPolicy;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.testing.Eventually;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class IncrementalEvaluationTest {

    private static final ObjectNode TEMPLATE = configMap("a", "x", "{}");

    private static CompiledPolicy compile(String accept) {
        ObjectNode check = healthCheck("h", configMapsIn("a"), HEALTH_FROM_DATA);
        with(
                check,
                "/spec/resourceSelectors/0",
                "evaluate",
                "function evaluate() return {matching = " + accept + "} end");
        return Policies.compile(check);
    }

    private static CachedObject candidate(int number, String health) {
        return CachedObject.of(
                with(with(TEMPLATE.deepCopy(), "/metadata", "name", "m" + number), "/data", "health", health));
    }

    @Property(tries = 30, seed = "6")
    void rememberingNeverChangesAResult(
            @ForAll @net.jqwik.api.constraints.Size(max = 25) List<@IntRange(max = 23) Integer> changes) {
        String accept = "obj.data.health ~= 'Suspended'";
        CompiledPolicy warm = compile(accept);
        Map<Integer, CachedObject> objects = new HashMap<>();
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
        CompiledPolicy policy = compile("os.time() % 2 == 0");
        List<CachedObject> objects = List.of(candidate(1, "Healthy"));
        PolicyResult first = evaluate(policy, objects);
        Eventually.eventually(() -> assertThat(evaluate(policy, objects)).isNotEqualTo(first));
    }
}
