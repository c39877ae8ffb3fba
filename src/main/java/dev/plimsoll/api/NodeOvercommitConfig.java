package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.ResourceType;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Group("overcommit.katalyst.kubewharf.io")
@Version("v1alpha1")
@ShortNames("noc")
@JsonClassDescription("Makes the nodes of one pool advertise more CPU and memory than they have.")
@AdditionalPrinterColumn(name = "OVERCOMMITRATIO", jsonPath = ".spec.resourceOvercommitRatio")
@AdditionalPrinterColumn(name = "SELECTOR", jsonPath = ".spec.nodeOvercommitSelectorVal")
@AdditionalPrinterColumn(name = "Nodes", jsonPath = ".status.nodes", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "CPU", jsonPath = ".status.cpu.ratio")
@AdditionalPrinterColumn(name = "Memory", jsonPath = ".status.memory.ratio")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class NodeOvercommitConfig extends CustomResource<NodeOvercommitConfig.Spec, NodeOvercommitConfig.Status> {
    public static final ResourceType TYPE = new ResourceType(
            "overcommit.katalyst.kubewharf.io", "v1alpha1", "NodeOvercommitConfig", "nodeovercommitconfigs", false);

    public static final String LABEL_VALUE = "^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$";

    // The upper bound is a flag, so only the webhook can check it.
    private static final String RATIO = "^[1-9][0-9]*([.][0-9]+)?$";

    @Override
    @JsonPropertyDescription("The pool and its ratios.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("The nodes that it selects, and what they advertise.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    public record Spec(
            @Pattern(LABEL_VALUE)
            @JsonPropertyDescription(
                    "Selects the nodes whose label katalyst.kubewharf.io/overcommit_node_pool has this value. Empty selects none.")
            @Nullable
            String nodeOvercommitSelectorVal,

            @JsonPropertyDescription(
                    "The static ratio for cpu and memory, such as \"1.5\". Default: \"1\". Other keys are ignored.")
            @PreserveUnknownFields
            @Nullable
            RatioPair resourceOvercommitRatio,

            @JsonPropertyDescription("Lets each node's ratio follow its load.") @Nullable
            Dynamic dynamic,

            @JsonPropertyDescription("If false, only allocatable is inflated and capacity stays real. Default: true.")
            @Nullable
            Boolean inflateCapacity) {}

    @RegisterForReflection
    public record Dynamic(
            @JsonPropertyDescription(
                    "The highest ratio for cpu and memory, such as \"4\". A resource that is named here follows load.")
            @Nullable
            RatioPair maxRatio,

            @JsonPropertyDescription(
                    "The use at which a full node should peak, for cpu and memory, in percent of its real allocatable. Default: 80.")
            @Nullable
            LoadPair targetLoad) {}

    @RegisterForReflection
    public record RatioPair(
            @Pattern(RATIO) @JsonPropertyDescription("For CPU: a decimal number of at least 1.") @Nullable
            String cpu,

            @Pattern(RATIO) @JsonPropertyDescription("For memory: a decimal number of at least 1.") @Nullable
            String memory) {
        @Nullable
        public String of(ResourceName resource) {
            return resource == ResourceName.CPU ? cpu : memory;
        }
    }

    @RegisterForReflection
    public record LoadPair(
            @Min(1) @Max(100) @JsonPropertyDescription("For CPU, in percent.") @Nullable
            Integer cpu,

            @Min(1) @Max(100) @JsonPropertyDescription("For memory, in percent.") @Nullable
            Integer memory) {
        @Nullable
        public Integer of(ResourceName resource) {
            return resource == ResourceName.CPU ? cpu : memory;
        }
    }

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription("Every node that the selector matches, even if another config wins it.") @Nullable
            List<String> matchedNodeList,

            @JsonPropertyDescription("The generation of the spec that this describes.")
            long observedGeneration,

            @JsonPropertyDescription("How many nodes follow this config.")
            int nodes,

            @JsonPropertyDescription("The config that wins this pool, if it is another.") @Nullable
            String supersededBy,

            @JsonPropertyDescription("The matched nodes that follow that other config.") @Nullable
            List<String> lostNodeList,

            @JsonPropertyDescription("The nodes whose pods keep them above their target.") @Nullable
            List<String> heldNodeList,

            @JsonPropertyDescription("How many those are.") int heldNodes,

            @JsonPropertyDescription("How many more nodes the pool would need to hold its pods with no overcommit.")
            int extraNodesAtRealSize,

            @JsonPropertyDescription("The CPU ratio in force, and why.") @Nullable
            InForce cpu,

            @JsonPropertyDescription("The memory ratio in force, and why.") @Nullable
            InForce memory,

            @JsonPropertyDescription("Ready, WebhookReachable, OutageProtected, OverTarget, PodsFit and Autoscaled.")
            List<Condition> conditions) {}

    @RegisterForReflection
    public record InForce(
            @JsonPropertyDescription("The nodes' ratio, or its range, such as 1.5-2.4.")
            String ratio,

            @JsonPropertyDescription("For each thing that keeps a ratio from being higher, on how many nodes it does.")
            Map<String, Integer> limitedBy,

            @JsonPropertyDescription("Allocatable above the real size, summed over the nodes.")
            String gained) {}
}
