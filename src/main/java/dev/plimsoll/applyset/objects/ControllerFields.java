package dev.plimsoll.applyset.objects;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Takes out of a manifest the fields that are a controller's to fill in. Applying them would conflict with the
 * controller at the second apply, and forcing them would wipe what it wrote.
 */
public final class ControllerFields {
    private static final Set<String> BUILT_IN = Set.of(
            "kube-controller-manager",
            "cloud-controller-manager",
            "kube-scheduler",
            "kube-apiserver",
            "kubelet",
            "k3s");
    /** Generators write a line break where a certificate will be injected. */
    private static final Set<String> NO_CERTIFICATE = Set.of("", "Cg==");

    private static final ResourceType AUTOSCALER =
            new ResourceType("autoscaling", "v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers", true);

    private ControllerFields() {}

    /** Those that are known by the kind alone. They are never applied, so the set never owns them. */
    static void removeKnown(ResourceType type, ObjectNode body) {
        JsonNode spec = body.path("spec");
        switch (GroupKind.of(type).toString()) {
            case "ClusterRole.rbac.authorization.k8s.io" -> {
                if (body.hasNonNull("aggregationRule")) {
                    body.remove("rules");
                }
            }
            case "PersistentVolumeClaim" -> {
                remove(spec, "volumeName", ControllerFields::isPlaceholder);
                // An empty class means none, whereas null asks for the default.
                remove(spec, "storageClassName", JsonNode::isNull);
            }
            case "PersistentVolume" -> remove(spec, "claimRef", ControllerFields::isPlaceholder);
            case "Pod" ->
                List.of("nodeName", "serviceAccountName")
                        .forEach(key -> remove(spec, key, ControllerFields::isPlaceholder));
            case "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
                    "MutatingWebhookConfiguration.admissionregistration.k8s.io" ->
                body.path("webhooks").forEach(webhook -> removeEmptyBundle(webhook.path("clientConfig")));
            case "CustomResourceDefinition.apiextensions.k8s.io" ->
                removeEmptyBundle(spec.at("/conversion/webhook/clientConfig"));
            case "APIService.apiregistration.k8s.io" -> removeEmptyBundle(spec);
            default -> {}
        }
    }

    /** Those that a built-in controller has written, where the manifest has a placeholder or a copy of its notes. */
    public static void removeFilled(ObjectNode body, JsonNode live) {
        for (JsonNode entry : live.at("/metadata/managedFields")) {
            if (BUILT_IN.contains(ManagedFields.manager(entry))) {
                removeFilled(body, live, entry.path("fieldsV1"), false);
            }
        }
    }

    private static void removeFilled(JsonNode wanted, JsonNode live, JsonNode owned, boolean annotations) {
        for (String key : wanted.propertyStream().map(Map.Entry::getKey).toList()) {
            JsonNode fields = owned.path("f:" + key);
            if (!fields.isMissingNode() && !Json.same(wanted.path(key), live.path(key))) {
                boolean notes = annotations || key.equals("uid") || key.equals("resourceVersion");
                remove(wanted, key, value -> notes || isPlaceholder(value));
                removeFilled(wanted.path(key), live.path(key), fields, key.equals("annotations"));
            }
        }
    }

    /** Whether an autoscaler has set other replicas than the manifest's, and is still there to go on doing so. */
    public static boolean isAutoscaled(Api api, SetObject desired, JsonNode live) {
        JsonNode replicas = desired.body().at("/spec/replicas");
        boolean scaled = live.at("/metadata/managedFields")
                .valueStream()
                .anyMatch(entry -> BUILT_IN.contains(ManagedFields.manager(entry))
                        && ManagedFields.owns(entry, List.of("spec", "replicas")));
        // No replicas is how an autoscaled workload is switched off.
        if (!scaled || replicas.asInt() == 0 || Json.same(replicas, live.at("/spec/replicas"))) {
            return false;
        }
        ObjectRef ref = desired.ref();
        try {
            return Members.pages(api, AUTOSCALER, ref.namespace(), "")
                    .map(autoscaler -> autoscaler.at("/spec/scaleTargetRef"))
                    .anyMatch(target ->
                            target.path("kind").asText().equals(ref.type().kind())
                                    && target.path("name").asText().equals(ref.name()));
        } catch (ApiException e) {
            if (e.forbidden()) {
                return true;
            }
            throw e;
        }
    }

    private static void removeEmptyBundle(JsonNode parent) {
        remove(parent, "caBundle", value -> NO_CERTIFICATE.contains(value.asText("")));
    }

    private static void remove(JsonNode parent, String key, Predicate<JsonNode> when) {
        if (parent instanceof ObjectNode object && object.has(key) && when.test(object.path(key))) {
            object.remove(key);
        }
    }

    private static boolean isPlaceholder(JsonNode value) {
        return value.isContainerNode() ? value.isEmpty() : value.asText("").isEmpty();
    }
}
