package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.Optional;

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

    public InstalledOwner(Watches watches, String clusterRole) {
        role = CLUSTER_ROLE.named(clusterRole);
        uid = watches.prepare(
                CLUSTER_ROLE,
                Watches.Scope.only(role),
                object -> object.at("/metadata/uid").asText());
    }

    public void start(Runnable onChange) {
        uid.onChange(onChange).start();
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

    /** Gives the object those fields and those owners, and makes it if it is not stored. */
    public static Step write(
            ObjectRef ref, Optional<ObjectNode> stored, ObjectNode fields, ArrayNode references, String reason) {
        ObjectNode body = (stored.isPresent() ? Json.object() : ref.skeleton()).setAll(fields);
        if (!references.isEmpty()) {
            body.withObjectProperty("metadata").set("ownerReferences", references);
        }
        // Unlike a create, an apply can be allowed for one name only.
        return stored.isPresent()
                ? new Step.Patch(ref, "", Precondition.of(stored.get()), body, reason)
                : new Step.Apply(ref, body, "plimsoll", true, reason);
    }

    /** Whether a stored object needs no write to get those references. */
    public static boolean owns(ArrayNode references, JsonNode stored) {
        return references.isEmpty() || references.equals(stored.at("/metadata/ownerReferences"));
    }
}
