package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.ResourceType;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Singular;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Group("telemetry.intel.com")
@Version("v1alpha1")
@Kind("TASPolicy")
@Singular("taspolicy")
@Plural("taspolicies")
@JsonClassDescription("Rules on node metrics for the pods that are labelled telemetry-policy: NAME in its namespace.")
@AdditionalPrinterColumn(name = "Compliance", jsonPath = ".status.compliance")
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.message")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class TasPolicy extends CustomResource<TasPolicy.Spec, TasPolicy.Status> implements Namespaced {
    public static final ResourceType TYPE =
            new ResourceType("telemetry.intel.com", "v1alpha1", "TASPolicy", "taspolicies", true);

    @Override
    @JsonPropertyDescription("The policy's strategies.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("Which nodes violate the policy, and what is missing or wrong.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    public record Spec(
            @Required
            @JsonPropertyDescription(
                    "By type: dontschedule filters, scheduleonmetric scores, deschedule and labeling label nodes.")
            Map<String, StrategySpec> strategies) {}

    @RegisterForReflection
    public record StrategySpec(
            @JsonPropertyDescription("Has no effect; metadata.name names the policy.") @Nullable
            String policyName,

            @JsonPropertyDescription("Whether one rule (anyOf, the default) or every rule (allOf) must hold.") @Nullable
            Logic logicalOperator,

            @Required @JsonPropertyDescription("The rules. scheduleonmetric uses only the first.")
            List<RuleSpec> rules) {}

    @RegisterForReflection
    public enum Logic {
        @JsonProperty("allOf")
        ALL_OF,
        @JsonProperty("anyOf")
        ANY_OF
    }

    @RegisterForReflection
    public record RuleSpec(
            @Required
            @Pattern("^[a-zA-Z0-9_-]+$")
            @JsonPropertyDescription(
                    "A MetricSource's metric, node_cpu_percent, node_memory_percent, or a custom metric of nodes.")
            String metricname,

            @Required
            @JsonPropertyDescription(
                    "How the value is compared with the target. In scheduleonmetric, LessThan prefers low values.")
            Operator operator,

            @JsonPropertyDescription("The whole number to compare with. Default: 0.")
            long target,

            @JsonPropertyDescription("For labeling: key=value pairs that a node gets while the rule holds.") @Nullable
            List<String> labels) {}

    /** TAS's own definition keeps only the first two fields, so the message stands alone. */
    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription(
                    "Violating if any node violates a strategy, else Unknown if readings are missing or a limit is exceeded, else Compliant.")
            String compliance,

            @JsonPropertyDescription("The violations, missing metrics and problems in one line.")
            String message,

            @JsonPropertyDescription("The generation of the spec that this describes.")
            long observedGeneration,

            @JsonPropertyDescription(
                    "Valid is False while a part of the policy is skipped or cannot be written; MetricsAvailable while a node lacks a reading. PreemptingInVain appears when a scheduler lacks preemptVerb.")
            List<Condition> conditions,

            @JsonPropertyDescription("The strategies that nodes violate.")
            List<Violation> violations,

            @JsonPropertyDescription("The first 20 metrics that some node has no fresh reading of.")
            List<MissingMetric> missingMetrics) {}

    @RegisterForReflection
    public record Violation(
            @JsonPropertyDescription("The strategy's type.") String strategy,

            @JsonPropertyDescription("How many nodes violate it.")
            int count,

            @JsonPropertyDescription("The first 50 of them, by name.")
            List<String> nodes) {}

    @RegisterForReflection
    public record MissingMetric(
            @JsonPropertyDescription("The metric's name.") String name,

            @JsonPropertyDescription("How many nodes lack a fresh reading.")
            int count,

            @JsonPropertyDescription("Why they do.") String reason) {}
}
