package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;

/**
 * One of the ClusterRoles in Plimsoll's manifests, as the owner of a webhook configuration or an admission policy that
 * Plimsoll makes at run time. Whatever tool deletes the manifests, the garbage collector then removes what would go on
 * refusing requests. The role must allow {@code list} and {@code watch} on itself.
 */
public final class InstalledOwner {
    private static final ResourceType CLUSTER_ROLE =
            new ResourceType("rbac.authorization.k8s.io", "v1", "ClusterRole", "clusterroles", false);

    private final ObjectRef role;
    private final Watch<String> uid;

    /** Opens a watch, so make it when a controller starts. */
    public InstalledOwner(Watches watches, String clusterRole, Runnable onChange) {
        role = CLUSTER_ROLE.named(clusterRole);
        uid = watches.watch(
                        CLUSTER_ROLE,
                        Watches.Scope.only(role),
                        object -> object.at("/metadata/uid").asText())
                .onChange(onChange);
    }

    /** False until the first attempt to read the role has ended. Write nothing before then. */
    public boolean known() {
        return uid.state() != Watch.State.LOADING;
    }

    /** For {@code metadata.ownerReferences}. Empty where Plimsoll runs under other roles than the shipped ones. */
    public ArrayNode references() {
        ArrayNode references = Json.MAPPER.createArrayNode();
        uid.get(role.key())
                .ifPresent(found -> references
                        .addObject()
                        .put("apiVersion", CLUSTER_ROLE.apiVersion())
                        .put("kind", CLUSTER_ROLE.kind())
                        .put("name", role.name())
                        .put("uid", found));
        return references;
    }

    static ObjectNode set(ArrayNode references, ObjectNode body) {
        if (!references.isEmpty()) {
            body.withObjectProperty("metadata").set("ownerReferences", references);
        }
        return body;
    }

    /** Whether a stored object needs no write to get those references. */
    public static boolean owns(ArrayNode references, JsonNode stored) {
        return references.isEmpty() || references.equals(stored.at("/metadata/ownerReferences"));
    }
}
