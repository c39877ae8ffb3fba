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
@JsonClassDescription("The result of the HealthCheck of the same name.")
@AdditionalPrinterColumn(
        name = "Degraded",
        jsonPath = ".spec.resourceStatuses[?(@.healthStatus==\"Degraded\")].objectRef.name")
public final class HealthCheckReport extends SveltosReport<HealthCheckReport.Spec, HealthCheckReport.Status> {

    public record Spec(
            @Required @JsonPropertyDescription(NAMESPACE) String clusterNamespace,

            @Required @JsonPropertyDescription(NAME) String clusterName,

            @Required @JsonPropertyDescription(TYPE) String clusterType,

            @Required @JsonPropertyDescription("The HealthCheck.")
            String healthCheckName,

            @JsonPropertyDescription("The entries that its script returned.")
            List<ResourceStatus> resourceStatuses) {}

    /** What a health script may say of an object, from best to worst. */
    public enum Health {
        Healthy,
        Suspended,
        Progressing,
        Degraded
    }

    public record ResourceStatus(
            @Required @JsonPropertyDescription("The object. It has no name when the entry says that none was selected.")
            Reference objectRef,

            @Required @JsonPropertyDescription("The script's verdict.")
            Health healthStatus,

            @JsonPropertyDescription("The script's reason.") String message,

            @JsonPropertyDescription("With collectResources, the object as JSON, in base64.")
            String resource) {}

    public record Status(
            @JsonPropertyDescription(PHASE) Phase phase,

            @JsonPropertyDescription(FAILURE) String agentFailureMessage) {}
}
