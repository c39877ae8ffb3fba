package dev.plimsoll.feature.evaluation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.CachedObject;
import dev.plimsoll.feature.evaluation.policy.CompiledPolicy;
import dev.plimsoll.feature.evaluation.policy.KubernetesVersion;
import dev.plimsoll.feature.evaluation.policy.PolicyInput;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.evaluation.policy.PolicySettings;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Finalizers;
import dev.plimsoll.script.ScriptLimits;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Policies and objects for tests, written as YAML in flow style. */
public final class Policies {
    /** Gives each ConfigMap the status that its data names. */
    static final String HEALTH_FROM_DATA = """
            function evaluate()
              local entries = {}
              for _, r in ipairs(resources) do table.insert(entries, {resource = r, status = r.data.health}) end
              return {resources = entries}
            end""";

    private static final PolicySettings SETTINGS =
            new PolicySettings(new ScriptLimits(Duration.ofMinutes(1), 64 << 20), 1400 << 10, line -> {});

    private Policies() {}

    static ObjectNode object(String yaml) {
        return Manifests.parse(yaml, "test").get(0).object();
    }

    static ObjectNode configMap(String namespace, String name, String data) {
        return object("apiVersion: v1\nkind: ConfigMap\nmetadata: {namespace: %s, name: %s}\ndata: %s"
                .formatted(namespace, name, data));
    }

    static String configMapsIn(String namespace) {
        return "{group: '', version: v1, kind: ConfigMap, namespace: " + namespace + "}";
    }

    /** Copies of a selector, each with another filter that no object fails. */
    static String overlapping(String selector, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> selector.replace("}", ", labelFilters: [{key: k" + i + ", operation: DoesNotHave}]}"))
                .collect(joining(","));
    }

    public static ObjectNode policy(PolicyKind kind, String name, String spec) {
        return object("apiVersion: lib.projectsveltos.io/v1beta1\nkind: %s\nmetadata: {name: %s}\nspec: %s"
                .formatted(kind, name, spec));
    }

    public static ObjectNode classifier(String name, String selectors) {
        return policy(
                PolicyKind.CLASSIFIER,
                name,
                "{classifierLabels: [], deployedResourceConstraint: {resourceSelectors: [" + selectors + "]}}");
    }

    static ObjectNode versionClassifier(String name, String comparison, String version) {
        return policy(
                PolicyKind.CLASSIFIER,
                name,
                "{classifierLabels: [], kubernetesVersionConstraints: [{comparison: %s, version: '%s'}]}"
                        .formatted(comparison, version));
    }

    static ObjectNode healthCheck(String name, String selectors, String lua) {
        return with(
                policy(PolicyKind.HEALTH_CHECK, name, "{resourceSelectors: [" + selectors + "]}"),
                "/spec",
                "evaluateHealth",
                lua);
    }

    public static ObjectNode eventSource(String name, String selectors) {
        return policy(PolicyKind.EVENT_SOURCE, name, "{resourceSelectors: [" + selectors + "]}");
    }

    public static ObjectNode with(ObjectNode object, String pointer, String field, Object value) {
        object.withObject(pointer).set(field, Json.MAPPER.valueToTree(value));
        return object;
    }

    static ObjectNode collecting(ObjectNode policy) {
        return with(policy, "/spec", "collectResources", true);
    }

    static ObjectNode labelled(ObjectNode object, String key, String value) {
        return with(object, "/metadata/labels", key, value);
    }

    static FileEvaluation evaluate(ObjectNode... objects) {
        return evaluate(
                Stream.of(objects).map(object -> new Manifest(object, "f")).toList());
    }

    static FileEvaluation evaluate(List<Manifest> manifests) {
        return FileEvaluation.of(
                manifests, KubernetesVersion.parse("v1.29.3-gke.100"), "ns", SETTINGS.scripts(), line -> {});
    }

    public static CompiledPolicy compile(JsonNode policy) {
        return CompiledPolicy.compile(id(policy).kind(), policy.path("spec"), SETTINGS);
    }

    static PolicyResult evaluate(CompiledPolicy policy, Collection<CachedObject> objects) {
        return policy.evaluate(new PolicyInput(
                selector -> objects.stream().sorted(CachedObject.LIST_ORDER).toList(),
                () -> KubernetesVersion.parse("1.29.3")));
    }

    public static PolicyKey id(JsonNode policy) {
        return new PolicyKey(
                PolicyKind.of(PolicyKind.GROUP, policy.path("kind").asText()).orElseThrow(),
                policy.at("/metadata/name").asText());
    }

    static List<String> finalizers(JsonNode policy) {
        return Finalizers.of(id(policy).kind().type(), policy).names();
    }

    static List<String> matches(JsonNode report) {
        return report.at("/spec/matchingResources").findValuesAsText("name");
    }

    static List<String> healths(JsonNode report) {
        return report.at("/spec/resourceStatuses").findValuesAsText("healthStatus");
    }

    static String decode(JsonNode base64) {
        return new String(Base64.getDecoder().decode(base64.asText()), UTF_8);
    }
}
