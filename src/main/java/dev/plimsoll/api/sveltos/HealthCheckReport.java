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
@JsonClassDescription("The result of the HealthCheck of the same name.")
@AdditionalPrinterColumn(
        name = "Degraded",
        jsonPath = ".spec.resourceStatuses[?(@.healthStatus==\"Degraded\")].objectRef.name")
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Failure", jsonPath = ".status.agentFailureMessage")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class HealthCheckReport extends CustomResource<HealthCheckReport.Spec, HealthCheckReport.Status>
        implements Namespaced {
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

            @Required @JsonPropertyDescription("The HealthCheck.")
            String healthCheckName,

            @JsonPropertyDescription("The entries that its script returned.")
            List<ResourceStatus> resourceStatuses) {}

    @RegisterForReflection
    public record ResourceStatus(
            @Required @JsonPropertyDescription("The object. It has no name when the entry says that none was selected.")
            Reference objectRef,

            @Required @JsonPropertyDescription("The script's verdict.")
            Health healthStatus,

            @JsonPropertyDescription("The script's reason.") String message,

            @JsonPropertyDescription("With collectResources, the object as JSON, in base64.")
            String resource) {}

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription(
                    "WaitingForDelivery after each change, and Processed once a management cluster has it. Absent where none collects reports.")
            Phase phase,

            @JsonPropertyDescription(
                    "Why the policy cannot be evaluated now. While it is set, spec is the last result, if there was one.")
            String agentFailureMessage) {}
}
