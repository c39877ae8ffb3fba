package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.LabelSelector;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.SchemaSwap;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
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
@JsonClassDescription("Judges the health of selected objects with a Lua script.")
@AdditionalPrinterColumn(name = "Selects", jsonPath = ".spec.resourceSelectors[*].kind")
@AdditionalPrinterColumn(name = "Brake", jsonPath = ".metadata.labels.plimsoll\\.dev/brake")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class HealthCheck extends CustomResource<HealthCheck.Spec, Void> {
    @Override
    @JsonPropertyDescription("What to look at and how to judge it. The answer is in the HealthCheckReport.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @RegisterForReflection
    public record Spec(
            @Required @JsonPropertyDescription("The objects to judge.") @Nullable
            List<ResourceSelector> resourceSelectors,

            @Required
            @Size(min = 1)
            @JsonPropertyDescription(
                    "Lua whose evaluate() is given the objects as resources and returns {resources = {{resource =, status =, message =}}}.")
            @Nullable
            String evaluateHealth,

            @Default("false") @JsonPropertyDescription("Copies each judged object into the report.") @Nullable
            Boolean collectResources,

            @Default("true")
            @JsonPropertyDescription("Has no effect in Plimsoll: the script is always given the whole list.")
            @Nullable
            Boolean evaluateIndependently) {}
}
