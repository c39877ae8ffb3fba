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
@JsonClassDescription("The result of the EventSource of the same name.")
@AdditionalPrinterColumn(name = "First match", jsonPath = ".spec.matchingResources[0].name")
public final class EventReport extends SveltosReport<EventReport.Spec, EventReport.Status> {

    public record Spec(
            @Required @JsonPropertyDescription(NAMESPACE) String clusterNamespace,

            @Required @JsonPropertyDescription(NAME) String clusterName,

            @Required @JsonPropertyDescription(TYPE) String clusterType,

            @Required @JsonPropertyDescription("The EventSource.")
            String eventSourceName,

            @JsonPropertyDescription("The objects that match.")
            List<Reference> matchingResources,

            @JsonPropertyDescription(
                    "With collectResources, the objects as a YAML stream of JSON documents, in base64.")
            String resources,

            @JsonPropertyDescription("CloudEvents in base64. Plimsoll adds none, and keeps those that it finds.")
            List<String> cloudEvents) {}

    public record Status(
            @JsonPropertyDescription(PHASE) Phase phase,

            @JsonPropertyDescription(FAILURE) String agentFailureMessage,

            @JsonPropertyDescription("An error of Sveltos's management side.")
            String failureMessage) {}
}
