package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.LabelSelector;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group("lib.projectsveltos.io")
@Version("v1beta1")
@SchemaSwap(originalType = LabelSelector.Requirement.class, fieldName = "operator", targetType = String.class)
@JsonClassDescription("Says whether the cluster has a given Kubernetes version and given objects.")
@AdditionalPrinterColumn(name = "Versions", jsonPath = ".spec.kubernetesVersionConstraints[*].version")
@AdditionalPrinterColumn(name = "Selects", jsonPath = ".spec.deployedResourceConstraint.resourceSelectors[*].kind")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class Classifier extends CustomResource<Classifier.Spec, Classifier.Status> {
    @Override
    @JsonPropertyDescription("What the cluster must be like. With no constraints it always matches.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("Written by Sveltos's management side. The answer is in the ClassifierReport.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    public record Spec(
            @Required
            @JsonPropertyDescription(
                    "Labels that Sveltos's management side puts on a matching cluster. Plimsoll does not use them.")
            @Nullable
            List<Label> classifierLabels,

            @JsonPropertyDescription("Conditions on the API server's version, which must all hold.") @Nullable
            List<VersionConstraint> kubernetesVersionConstraints,

            @JsonPropertyDescription("Objects that must exist.") @Nullable
            ResourceConstraint deployedResourceConstraint) {}

    @RegisterForReflection
    public record Label(
            @Required @JsonPropertyDescription("The label's key.")
            String key,

            @Required @JsonPropertyDescription("The label's value.")
            String value) {}

    @RegisterForReflection
    public enum Comparison {
        Equal,
        NotEqual,
        GreaterThan,
        GreaterThanOrEqualTo,
        LessThan,
        LessThanOrEqualTo
    }

    @RegisterForReflection
    public record VersionConstraint(
            @Required
            @JsonPropertyDescription("A version such as 1.29.3. Missing parts make a range: 1.29 is every 1.29.z.")
            @Nullable
            String version,

            @Required @JsonPropertyDescription("How the cluster's version must compare with it.") @Nullable
            Comparison comparison) {}

    @RegisterForReflection
    public record ResourceConstraint(
            @Required
            @JsonPropertyDescription("Each must select an object, unless aggregatedClassification decides.")
            @Nullable
            List<ResourceSelector> resourceSelectors,

            @JsonPropertyDescription(
                    "Lua whose evaluate() is given all selected objects as resources and returns {matching = true} for a match.")
            @Nullable
            String aggregatedClassification) {}

    public record Status(
            @JsonPropertyDescription("The clusters that this is deployed to.")
            List<ClusterInfo> clusterInfo,

            @JsonPropertyDescription("The clusters that match. The spelling is upstream's.")
            List<MatchingCluster> machingClusterStatuses) {}

    public record ClusterInfo(
            @Required @JsonPropertyDescription("The cluster.")
            Reference cluster,

            @Required @JsonPropertyDescription("A digest of what was deployed, in base64.")
            String hash,

            @JsonPropertyDescription("How far the deployment is.")
            DeploymentStatus status,

            @JsonPropertyDescription("Why it failed.") String failureMessage) {}

    public record MatchingCluster(
            @Required @JsonPropertyDescription("The cluster.")
            Reference clusterRef,

            @JsonPropertyDescription("The labels that this Classifier set.")
            List<String> managedLabels,

            @JsonPropertyDescription("The labels that it could not set.")
            List<UnmanagedLabel> unManagedLabels) {}

    public record UnmanagedLabel(
            @Required @JsonPropertyDescription("The label's key.")
            String key,

            @JsonPropertyDescription("Why it was not set.") String failureMessage) {}

    public enum DeploymentStatus {
        Provisioning,
        Provisioned,
        Failed,
        FailedNonRetriable,
        Removing,
        Removed
    }
}
