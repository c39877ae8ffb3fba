package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.LabelSelector;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which objects a policy looks at. Any field may be null here: files have not passed the schema. */
@RegisterForReflection
public record ResourceSelector(
        @Required @JsonPropertyDescription("The API group; empty for the core group.") @Nullable
        String group,

        @Required @JsonPropertyDescription("The API version within the group.") @Nullable
        String version,

        @Required
        @Size(min = 1)
        @JsonPropertyDescription("The kind. One that is not served gives no objects, and fails a HealthCheck.")
        @Nullable
        String kind,

        @JsonPropertyDescription("Only objects in this namespace; empty for all.") @Nullable
        String namespace,

        @JsonPropertyDescription("Only objects with this name; empty for all.") @Nullable
        String name,

        @JsonPropertyDescription("Conditions on labels, which must all hold.") @Nullable
        List<LabelFilter> labelFilters,

        @JsonPropertyDescription("A standard label selector, which must hold too.") @Nullable
        LabelSelector selector,

        @JsonPropertyDescription(
                "Lua whose evaluate() is given each object as obj and returns {matching = true} to accept it.")
        @Nullable
        String evaluate,

        @JsonPropertyDescription(
                "CEL rules on resource, tried before the Lua. The first that is true accepts the object.")
        @Nullable
        List<NamedRule> evaluateCEL,

        @JsonPropertyDescription(
                "Lets a HealthCheck or EventSource see objects that are being deleted. A Classifier always does.")
        @Nullable
        Boolean includeDeletingResources) {

    @RegisterForReflection
    public enum Operation {
        Equal,
        Different,
        Has,
        DoesNotHave
    }

    @RegisterForReflection
    public record LabelFilter(
            @Required @JsonPropertyDescription("The label's key.") @Nullable
            String key,

            @Required @JsonPropertyDescription("The test. Different also holds when the label is absent.") @Nullable
            Operation operation,

            @JsonPropertyDescription("The value, for Equal and Different.") @Nullable
            String value) {}

    @RegisterForReflection
    public record NamedRule(
            @Required @JsonPropertyDescription("The rule's name, for messages.") @Nullable
            String name,

            @Required @JsonPropertyDescription("A boolean CEL expression on resource.") @Nullable
            String rule) {}
}
