package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.feature.evaluation.Policies.collecting;
import static dev.plimsoll.feature.evaluation.Policies.configMap;
import static dev.plimsoll.feature.evaluation.Policies.configMapsIn;
import static dev.plimsoll.feature.evaluation.Policies.eventSource;
import static dev.plimsoll.feature.evaluation.Policies.healthCheck;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.CachedObject;
import dev.plimsoll.feature.evaluation.policy.CompiledPolicy;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one policy can take, and what its errors give away. */
class EvaluationLimitsTest {
    private static final String MAPS = configMapsIn("a");
    private static final List<CachedObject> SECRET =
            List.of(CachedObject.of(configMap("a", "hunter2", "{key: hunter2}")));

    private static PolicyProblem failure(ObjectNode policy, List<CachedObject> objects) {
        return catchThrowableOfType(PolicyException.class, () -> Policies.evaluate(Policies.compile(policy), objects))
                .problem();
    }

    private static ObjectNode check(String body) {
        return healthCheck("h", MAPS, "function evaluate() local r = resources[1] " + body + " end");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "error(r.data.key)",
                "assert(false, r.data.key)",
                "require(r.data.key)",
                "return r.missing[r.data.key]",
                "return {resources = r.data.key}",
                "return {resources = {{resource = r, status = r.data.key}}}"
            })
    void whatAScriptReadIsOnlyInTheFullMessage(String body) {
        PolicyProblem problem = failure(check(body), SECRET);
        assertThat(problem.message()).contains("hunter2");
        assertThat(problem.forEveryone())
                .startsWith("spec.evaluateHealth: ")
                .contains("agentFailureMessage")
                .doesNotContain("hunter2");
    }

    @Test
    void norDoSelectorsGiveAwayNamesOrValues() {
        ObjectNode source =
                eventSource("e", MAPS.replace("}", ", evaluateCEL: [{name: r, rule: 'int(resource.data.key) > 0'}]}"));
        CompiledPolicy policy = Policies.compile(source);
        assertThat(Policies.evaluate(policy, SECRET).summary()).isEqualTo("0 matching");
        assertThat(policy.warnings()).singleElement().satisfies(warning -> {
            assertThat(warning.message()).contains("hunter2");
            assertThat(warning.redacted()).contains("counted as false").doesNotContain("hunter2");
        });
        PolicyProblem problem = failure(
                Policies.with(source, "/spec/resourceSelectors/0", "evaluate", "function evaluate() error('no') end"),
                SECRET);
        assertThat(problem.message()).contains("ConfigMap a/hunter2");
        assertThat(problem.redacted()).contains("line 1").doesNotContain("hunter2");
    }

    @Test
    void aScriptsTextHasNoControlCharacters() {
        assertThat(failure(check("error('a\\n\\27[31mb')"), SECRET).message()).endsWith("a\\n\\u001b[31mb");
        JsonNode entry = Policies.evaluate(
                        Policies.compile(
                                check(
                                        "return {resources = {{resource = {kind = 'K\\n'}, status = 'Healthy', message = 'a\\r\\nb\\27c'}}}")),
                        SECRET)
                .fields()
                .at("/resourceStatuses/0");
        assertThat(entry.path("message").asText()).isEqualTo("a\nb\\u001bc");
        assertThat(entry.at("/objectRef/kind").asText()).isEqualTo("K\\n");
    }

    @Test
    void oneLargeObjectReturnedManyTimesIsRefusedBeforeItIsCopied() {
        List<CachedObject> large =
                List.of(CachedObject.of(Policies.with(configMap("a", "b", "{}"), "/data", "k", "x".repeat(1 << 20))));
        ObjectNode source = Policies.with(
                collecting(eventSource("e", MAPS)),
                "/spec",
                "aggregatedSelection",
                "function evaluate() local t = {} for i = 1, 10000 do t[i] = resources[1] end return {resources = t} end");
        assertThat(failure(source, large).redacted()).contains("--max-report-size");
    }

    @Test
    void aSpecPastItsLimitsIsRefused() {
        assertThat(failure(eventSource("e", String.join(",", Collections.nCopies(257, MAPS))), SECRET)
                        .redacted())
                .isEqualTo("spec.resourceSelectors: has 257 items, over the limit of 256");
        assertThat(failure(check(" ".repeat(600_000)), SECRET).redacted()).contains("characters, over the limit");
        List<CachedObject> many = Collections.nCopies(1000, SECRET.get(0));
        assertThat(failure(eventSource("e", String.join(",", Collections.nCopies(256, MAPS))), many)
                        .redacted())
                .contains("limit of 250000 objects");
    }

    @Test
    void aHealthCheckOverTenThousandPodsFitsTheDefaultMemory() {
        ObjectNode pod = Policies.object("""
        apiVersion: v1
        kind: Pod
        metadata: {name: web, namespace: a, labels: {app: web}, uid: 6f1c7d0e-1111-2222-3333-444455556666, resourceVersion: "123456", creationTimestamp: "2026-01-01T00:00:00Z", managedFields: [{}], ownerReferences: [{}]}
        spec: {containers: [{name: web, image: web}]}
        status: {phase: Running, podIP: 10.0.0.1, hostIP: 10.1.0.1, qosClass: Burstable, containerStatuses: [{}]}
        """);
        for (String type :
                List.of("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")) {
            pod.withArray("/status/conditions")
                    .addObject()
                    .put("type", type)
                    .put("status", "True")
                    .put("lastTransitionTime", "2026-01-01T00:00:00Z")
                    .putNull("lastProbeTime");
        }
        CompiledPolicy policy = Policies.compile(check("""
        local entries = {}
        for _, pod in ipairs(resources) do
          for _, c in ipairs(pod.status.conditions) do
            if c.type == "Ready" then
              table.insert(entries, {resource = pod, status = "Healthy", message = pod.metadata.name .. " is up"})
            end
          end
        end
        return {resources = entries}"""));
        assertThat(Policies.evaluate(policy, Collections.nCopies(10_000, CachedObject.of(pod)))
                        .summary())
                .isEqualTo("10000 Healthy");
    }
}
