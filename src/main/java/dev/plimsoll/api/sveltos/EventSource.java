package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.LabelSelector;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group("lib.projectsveltos.io")
@Version("v1beta1")
@JsonIgnoreProperties("status")
@SchemaSwap(originalType = LabelSelector.Requirement.class, fieldName = "operator", targetType = String.class)
@JsonClassDescription("Lists the objects that fit its selectors and scripts.")
@AdditionalPrinterColumn(name = "Selects", jsonPath = ".spec.resourceSelectors[*].kind")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class EventSource extends CustomResource<EventSource.Spec, Void> {
    @Override
    @JsonPropertyDescription("What to look for. The answer is in the EventReport.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @RegisterForReflection
    public record Spec(
            @JsonPropertyDescription("The objects to look for.") @Nullable
            List<ResourceSelector> resourceSelectors,

            @JsonPropertyDescription(
                    "Lua whose evaluate() is given all selected objects as resources and returns {resources = {...}}, the ones to report.")
            @Nullable
            String aggregatedSelection,

            @Default("false") @JsonPropertyDescription("Copies each matching object into the report.") @Nullable
            Boolean collectResources,

            @JsonPropertyDescription(
                    "CloudEvents to match. Plimsoll does not connect to NATS, and warns of this field.")
            @Nullable
            List<MessagingCriteria> messagingMatchCriteria) {}

    @RegisterForReflection
    public record MessagingCriteria(
            @JsonPropertyDescription("A regular expression for the NATS subject.")
            String subject,

            @JsonPropertyDescription("A regular expression for the event's source.")
            String cloudEventSource,

            @JsonPropertyDescription("A regular expression for the event's type.")
            String cloudEventType,

            @JsonPropertyDescription("A regular expression for the event's subject.")
            String cloudEventSubject) {}
}
