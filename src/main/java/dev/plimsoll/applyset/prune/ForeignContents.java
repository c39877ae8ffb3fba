package dev.plimsoll.applyset.prune;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.applyset.objects.Kinds;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Readiness;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kube.Discovery;
import dev.plimsoll.runtime.write.Precondition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds what deleting a Namespace or a CRD would take with it, beyond the objects that are meant to go. */
final class ForeignContents {
    private static final int ENOUGH_TO_NAME = 3;
    private static final int LONGEST_CHAIN_OF_OWNERS = 8;
    /** Records of what ran, which nobody keeps for their own sake. */
    private static final Set<String> TRANSIENT = Set.of("Event", "Event.events.k8s.io", "Lease.coordination.k8s.io");
    /** What a cluster puts into every namespace. */
    private static final Set<String> STANDARD = Set.of(
            "ServiceAccount default",
            "ConfigMap kube-root-ca.crt",
            "ConfigMap openshift-service-ca.crt",
            "ConfigMap istio-ca-root-cert");

    private final Api api;
    private final Kinds kinds;
    private final Set<String> going;

    /** @param going the UIDs of the objects that are meant to go */
    ForeignContents(Api api, Set<String> going) {
        this.api = api;
        this.kinds = new Kinds(api, List.of());
        this.going = new HashSet<>(going);
    }

    /** Empty only if it is known that nothing else would be lost. */
    Optional<String> whyKeep(SetObject container) {
        boolean namespace = container.ref().type().equals(ResourceType.NAMESPACE);
        try {
            List<String> others = new ArrayList<>();
            for (ResourceType type : namespace ? namespacedKinds() : definedBy(container.body())) {
                Members.pages(api, type, namespace ? container.ref().name() : "", "")
                        .filter(object -> !madeByTheCluster(type, object) && !goes(object, 0))
                        .limit(ENOUGH_TO_NAME - others.size())
                        .forEach(object -> others.add(type.of(object).toString()));
                if (others.size() == ENOUGH_TO_NAME) {
                    break;
                }
            }
            return others.isEmpty()
                    ? Optional.empty()
                    : Optional.of("it still holds other objects, such as " + String.join(", ", others));
        } catch (ApiException e) {
            if (e.code() == 0) {
                throw e;
            }
            return Optional.of("cannot tell whether it holds other objects: " + e.getMessage());
        }
    }

    /** The UIDs of a CRD's objects that are going and have a finalizer; none if they may not be listed. */
    Map<ObjectRef, String> beingFinalized(SetObject definition) {
        Map<ObjectRef, String> uids = new LinkedHashMap<>();
        try {
            for (ResourceType type : definedBy(definition.body())) {
                Members.pages(api, type, "", "")
                        .filter(object -> object.path("metadata").has("finalizers") && goes(object, 0))
                        .forEach(object -> uids.put(
                                type.of(object), Precondition.of(object).uid()));
            }
        } catch (ApiException e) {
            if (e.code() == 0) {
                throw e;
            }
        }
        return uids;
    }

    private List<ResourceType> definedBy(JsonNode definition) {
        GroupKind kind = new GroupKind(
                definition.at("/spec/group").asText(),
                definition.at("/spec/names/kind").asText());
        Optional<ResourceType> served = kinds.served(kind);
        boolean wasServed = Readiness.of(ResourceType.CRD, definition).state() == Readiness.State.READY;
        if (served.isEmpty() && wasServed) {
            throw new ApiException(404, "no version of it is served", Json.object(), Duration.ZERO);
        }
        return wasServed ? served.stream().toList() : List.of();
    }

    /** Those that the namespace controller would delete. */
    private List<ResourceType> namespacedKinds() {
        Set<GroupKind> found = new HashSet<>();
        Discovery discovery = new Discovery(api);
        return Stream.concat(Stream.of(""), api.get("/apis").findValuesAsText("name").stream())
                // It stores nothing, and is the API that is most often down.
                .filter(group -> !group.endsWith("metrics.k8s.io"))
                .flatMap(group -> discovery.versions(group).stream()
                        .flatMap(version -> discovery.types(group, version, List.of("list", "delete")).stream()))
                .filter(type -> type.namespaced()
                        && !TRANSIENT.contains(GroupKind.of(type).toString()))
                .filter(type -> found.add(GroupKind.of(type)))
                .toList();
    }

    private static boolean madeByTheCluster(ResourceType type, JsonNode object) {
        String kind = GroupKind.of(type).toString();
        // These follow their Service, with no owner reference to say so.
        boolean endpoints = kind.equals("Endpoints")
                && object.at("/metadata/managedFields/0/manager").asText().equals("kube-controller-manager");
        return endpoints || STANDARD.contains(kind + " " + type.of(object).name());
    }

    /** Whether it is meant to go, is going, or will be collected as garbage. */
    private boolean goes(JsonNode object, int depth) {
        String uid = Precondition.of(object).uid();
        if (going.contains(uid) || object.path("metadata").has("deletionTimestamp")) {
            return true;
        }
        JsonNode owners = object.at("/metadata/ownerReferences");
        String namespace = object.at("/metadata/namespace").asText();
        return !owners.isEmpty()
                && depth < LONGEST_CHAIN_OF_OWNERS
                && owners.valueStream().allMatch(owner -> ownerGoes(owner, namespace, depth));
    }

    private boolean ownerGoes(JsonNode owner, String namespace, int depth) {
        String uid = owner.path("uid").asText();
        if (going.contains(uid)) {
            return true;
        }
        String group = owner.path("apiVersion").asText().replaceFirst("/?[^/]*$", "");
        boolean goes = kinds.served(new GroupKind(group, owner.path("kind").asText()))
                .map(type -> api.find(type.named(namespace, owner.path("name").asText()))
                        .filter(found -> Precondition.of(found).uid().equals(uid))
                        .map(found -> goes(found, depth + 1))
                        .orElse(true))
                .orElse(false);
        if (goes) {
            going.add(uid);
        }
        return goes;
    }
}
