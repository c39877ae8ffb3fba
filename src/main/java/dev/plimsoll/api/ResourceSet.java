package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.crd.generator.annotation.Labels;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group("plimsoll.dev")
@Version("v1alpha1")
@Labels("applyset.kubernetes.io/is-parent-type=true")
@JsonClassDescription("Objects that are kept as written, with a service account's rights, while a Classifier matches.")
@AdditionalPrinterColumn(name = "Classifier", jsonPath = ".spec.when.classifier")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(name = "Objects", jsonPath = ".status.count", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class ResourceSet extends CustomResource<ResourceSet.Spec, ResourceSet.Status> implements Namespaced {
    public static final ResourceType TYPE =
            new ResourceType("plimsoll.dev", "v1alpha1", "ResourceSet", "resourcesets", true);

    @Override
    @Required
    @JsonPropertyDescription("The objects, who applies them, and when.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What the set holds now.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    public record Spec(
            @Required
            @Pattern("^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$")
            @JsonPropertyDescription(
                    "The account in this namespace whose rights are used. Whoever writes the spec must be allowed to impersonate it.")
            String serviceAccountName,

            @JsonPropertyDescription("The condition for the objects to exist. Without it they always do.") @Nullable
            When when,

            @JsonPropertyDescription(
                    "Delete and create again an object whose change is not allowed in place. Default: false.")
            @Nullable
            Boolean recreate,

            @JsonPropertyDescription(
                    "The volumes, claims and owners of claims that recreate may delete, such as PersistentVolumeClaim/shop/data.")
            @Nullable
            List<String> allowDataLoss,

            @Required
            @JsonPropertyDescription("Whole objects of any kind. One that names no namespace goes into the set's.")
            List<ObjectNode> resources) {}

    @RegisterForReflection
    public record When(
            @Required
            @JsonPropertyDescription(
                    "A Classifier's name. The objects are removed when it does not match, and left as they are while it has no answer.")
            String classifier) {}

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription("The generation of the spec that this describes.")
            long observedGeneration,

            @JsonPropertyDescription(
                    "Ready is True while the cluster is as the spec asks, with or without the objects.")
            List<Condition> conditions,

            @JsonPropertyDescription("How many objects the set holds.")
            int count,

            @JsonPropertyDescription("The objects that the set holds.")
            List<Member> resources) {}

    @RegisterForReflection
    public record Member(
            @JsonPropertyDescription("The object's group and version.")
            String apiVersion,

            @JsonPropertyDescription("Its kind.") String kind,

            @JsonPropertyDescription("The kind's plural, as RBAC spells it.")
            String resource,

            @JsonPropertyDescription("Its namespace, unless it is cluster-scoped.") @Nullable
            String namespace,

            @JsonPropertyDescription("Its name.") String name) {
        public ObjectRef ref() {
            int slash = apiVersion.indexOf('/');
            String group = apiVersion.substring(0, Math.max(slash, 0));
            return new ResourceType(group, apiVersion.substring(slash + 1), kind, resource, namespace != null)
                    .named(Strings.nullToEmpty(namespace), name);
        }

        public static Member of(ObjectRef ref) {
            ResourceType type = ref.type();
            return new Member(
                    type.apiVersion(), type.kind(), type.plural(), Strings.emptyToNull(ref.namespace()), ref.name());
        }
    }
}
