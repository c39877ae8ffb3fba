package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

@Group("lib.projectsveltos.io")
@Version("v1beta1")
@JsonClassDescription("The result of the Classifier of the same name.")
@AdditionalPrinterColumn(name = "Match", jsonPath = ".spec.match", type = AdditionalPrinterColumn.Type.BOOLEAN)
public final class ClassifierReport extends SveltosReport<ClassifierReport.Spec, ClassifierReport.Status> {

    public record Spec(
            @Required @JsonPropertyDescription(NAMESPACE) String clusterNamespace,

            @Required @JsonPropertyDescription(NAME) String clusterName,

            @Required @JsonPropertyDescription(TYPE) String clusterType,

            @Required @JsonPropertyDescription("The Classifier.")
            String classifierName,

            @Required @JsonPropertyDescription("Whether the cluster matches.")
            boolean match) {}

    public record Status(
            @JsonPropertyDescription(PHASE) Phase phase,

            @JsonPropertyDescription(FAILURE) String agentFailureMessage,

            @JsonPropertyDescription("An error of Sveltos's management side.")
            String failureMessage,

            @JsonPropertyDescription("The labels that Sveltos's management side set.")
            List<String> managedLabels,

            @JsonPropertyDescription("The labels that it could not set.")
            List<Classifier.UnmanagedLabel> unmanagedLabels,

            @JsonPropertyDescription("A digest of what it deployed, in base64.")
            String hash,

            @JsonPropertyDescription("How far its deployment is.")
            Classifier.DeploymentStatus deploymentStatus) {}
}
