package dev.plimsoll.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.policy.PolicyReader;
import dev.plimsoll.feature.placement.StrategyRegistry;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.text.Json;

/** Builds TASPolicies, by default in {@code default}, from the insides of YAML flow mappings. */
public final class TestPolicy {
    private TestPolicy() {}

    public static PlacementPolicy policy(String metadata, String strategies) {
        return PolicyReader.read(object(metadata, strategies), new StrategyRegistry().types(), "plimsoll-system");
    }

    public static ObjectNode object(String metadata, String strategies) {
        String yaml =
                "{apiVersion: telemetry.intel.com/v1alpha1, kind: TASPolicy, metadata: {%s}, spec: {strategies: {%s}}}"
                        .formatted(
                                metadata.contains("namespace:") ? metadata : metadata + ", namespace: default",
                                strategies);
        return Manifests.parse(yaml, "policy").get(0).object();
    }

    public static String strategy(String type, String... rules) {
        return type + ": {rules: [" + String.join(", ", rules) + "]}";
    }

    public static String above(String metric, long target, String... labels) {
        return rule(metric, "GreaterThan", target, labels);
    }

    public static String rule(String metric, String operator, long target, String... labels) {
        return "{metricname: %s, operator: %s, target: %d, labels: %s}"
                .formatted(metric, operator, target, Json.MAPPER.valueToTree(labels));
    }
}
