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
@JsonClassDescription("The result of the Classifier of the same name.")
@AdditionalPrinterColumn(name = "Match", jsonPath = ".spec.match", type = AdditionalPrinterColumn.Type.BOOLEAN)
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Failure", jsonPath = ".status.agentFailureMessage")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class ClassifierReport extends CustomResource<ClassifierReport.Spec, ClassifierReport.Status>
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

            @Required @JsonPropertyDescription("The Classifier.")
            String classifierName,

            @Required @JsonPropertyDescription("Whether the cluster matches.")
            boolean match) {}

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription(
                    "WaitingForDelivery after each change, and Processed once a management cluster has it. Absent where none collects reports.")
            Phase phase,

            @JsonPropertyDescription(
                    "Why the policy cannot be evaluated now. While it is set, spec is the last result, if there was one.")
            String agentFailureMessage,

            @JsonPropertyDescription("An error of Sveltos's management side.")
            String failureMessage,

            @JsonPropertyDescription("The labels that Sveltos's management side set.")
            List<String> managedLabels,

            @JsonPropertyDescription("The labels that it could not set.")
            List<UnmanagedLabel> unmanagedLabels,

            @JsonPropertyDescription("A digest of what it deployed, in base64.")
            String hash,

            @JsonPropertyDescription("How far its deployment is.")
            DeploymentStatus deploymentStatus) {}
}
