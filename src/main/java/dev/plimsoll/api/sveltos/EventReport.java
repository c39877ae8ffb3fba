package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

@Group("lib.projectsveltos.io")
@Version("v1beta1")
@JsonClassDescription("The result of the EventSource of the same name.")
@AdditionalPrinterColumn(name = "First match", jsonPath = ".spec.matchingResources[0].name")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Failure", jsonPath = ".status.agentFailureMessage")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class EventReport extends CustomResource<EventReport.Spec, EventReport.Status> implements Namespaced {
    @Override
    @JsonPropertyDescription("The result.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("Delivery, and any failure to evaluate.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    public record Spec(
            @Required
            @JsonPropertyDescription("The cluster's namespace in the management cluster; empty in a local report.")
            String clusterNamespace,

            @Required @JsonPropertyDescription("The cluster's name in the management cluster; empty in a local report.")
            String clusterName,

            @Required @JsonPropertyDescription("Capi or Sveltos; empty in a local report.")
            String clusterType,

            @Required @JsonPropertyDescription("The EventSource.")
            String eventSourceName,

            @JsonPropertyDescription("The objects that match.")
            List<Reference> matchingResources,

            @JsonPropertyDescription(
                    "With collectResources, the objects as a YAML stream of JSON documents, in base64.")
            String resources,

            @JsonPropertyDescription("CloudEvents in base64. Plimsoll adds none, and keeps those that it finds.")
            List<String> cloudEvents) {}

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription(
                    "WaitingForDelivery after each change, and Processed once a management cluster has it. Absent where none collects reports.")
            Phase phase,

            @JsonPropertyDescription(
                    "Why the policy cannot be evaluated now. While it is set, spec is the last result, if there was one.")
            String agentFailureMessage,

            @JsonPropertyDescription("An error of Sveltos's management side.")
            String failureMessage) {}
}
