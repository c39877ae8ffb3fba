package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.ResourceType;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group("plimsoll.dev")
@Version("v1alpha1")
@JsonClassDescription("Evicts a TASPolicy's pods from the nodes that its deschedule strategy flags.")
@AdditionalPrinterColumn(name = "Policy", jsonPath = ".spec.policy.name")
@AdditionalPrinterColumn(name = "Hot", jsonPath = ".status.hotNodes", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Covers pods", jsonPath = ".status.conditions[?(@.type==\"CoversPods\")].status")
@AdditionalPrinterColumn(name = "State", jsonPath = ".status.conditions[?(@.type==\"Active\")].reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Rebalancer extends CustomResource<Rebalancer.Spec, Rebalancer.Status> {
    public static final ResourceType TYPE =
            new ResourceType("plimsoll.dev", "v1alpha1", "Rebalancer", "rebalancers", false);
    public static final int DEFAULT_PER_MINUTE = 10;
    public static final int MOST_PER_MINUTE = 100;

    @Override
    @JsonPropertyDescription("Whose pods to move, and how eagerly.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What was moved, and why the rest was not.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    public record Spec(
            @Required
            @JsonPropertyDescription("The TASPolicy whose deschedule strategy says which nodes are hot.")
            @Nullable
            PolicyReference policy,

            @Default("2m")
            @JsonPropertyDescription("How long readings must show a node hot before pods leave it.")
            @Nullable
            String hotFor,

            @Default("10")
            @Min(0)
            @Max(Rebalancer.MOST_PER_MINUTE)
            @JsonPropertyDescription("The most evictions in any minute. With 0 it only reports.")
            @Nullable
            Integer maxPerMinute) {}

    @RegisterForReflection
    public record PolicyReference(
            @Required @JsonPropertyDescription("The policy's namespace.") @Nullable
            String namespace,

            @Required @JsonPropertyDescription("The policy's name.") @Nullable
            String name) {}

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription("The generation of the spec that this describes.")
            long observedGeneration,

            @JsonPropertyDescription(
                    "Ready: the spec, the policy and its readings can be used. Active: a node is hot and nothing holds back all evictions. CoversPods: some pod names the policy.")
            List<Condition> conditions,

            @JsonPropertyDescription("How many nodes are hot.")
            int hotNodes,

            @JsonPropertyDescription("The first hot nodes, and why their pods stay.")
            List<HotNode> nodes,

            @JsonPropertyDescription("Recent evictions, oldest first. Each is recorded before it is made.")
            List<Move> moves,

            @JsonPropertyDescription("The workloads that are left alone, or were lately, as moving them did not help.")
            List<WorkloadBackoff> backoffs) {}

    @RegisterForReflection
    public record HotNode(
            @JsonPropertyDescription("The node's name.") String name,

            @JsonPropertyDescription("If evictions cannot bring it below the threshold, the pod that keeps it hot.")
            @Nullable
            String cause,

            @JsonPropertyDescription("Why pods stay on it.") List<Staying> staying) {}

    @RegisterForReflection
    public record Staying(
            @JsonPropertyDescription("A stable CamelCase word for the cause.")
            String reason,

            @JsonPropertyDescription("The cause, for people, as it applies to the first pod.")
            String message,

            @JsonPropertyDescription("How many of the policy's pods it applies to.")
            int count,

            @JsonPropertyDescription("The first of those pods, as namespace/name.")
            List<String> pods) {}
}
