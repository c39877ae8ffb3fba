package dev.plimsoll.feature.resourcesets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A ResourceSet as the API server gave it. */
record StoredSet(ObjectNode object) {
    static final String FINALIZER = "plimsoll.dev/resource-set";
    private static final int MOST_OBJECTS = 1000;
    private static final String CONVENTION = "applyset.kubernetes.io/";

    ObjectRef ref() {
        return ResourceSet.TYPE.of(object);
    }

    /** Equal for two reads exactly when they ask for the same thing; a deletion also moves the generation. */
    String revision() {
        return uid() + "/" + generation();
    }

    String uid() {
        return object.at("/metadata/uid").asText();
    }

    long generation() {
        return object.at("/metadata/generation").asLong();
    }

    boolean deleting() {
        return object.path("metadata").has("deletionTimestamp");
    }

    Optional<String> classifier() {
        return Optional.ofNullable(object.at("/spec/when/classifier").textValue());
    }

    ObjectRef account() {
        return new ResourceType("", "v1", "ServiceAccount", "serviceaccounts", true)
                .named(ref().namespace(), object.at("/spec/serviceAccountName").asText());
    }

    /** The only connection that may touch the set's objects. */
    Api asAccount(Api api) {
        return api.impersonating("system:serviceaccount:" + account().namespace() + ":"
                + account().name());
    }

    ApplySet applySet(Api keeper) {
        return ApplySet.heldBy(ref(), keeper, held());
    }

    ApplyOptions options() {
        return ApplyOptions.in(ref().namespace())
                .forcing(ApplyOptions.Force.MEMBERS)
                .recreating(object.at("/spec/recreate").asBoolean())
                .allowingDataLoss(object.at("/spec/allowDataLoss")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList())
                .withoutValues();
    }

    List<Manifest> manifests() {
        JsonNode resources = object.at("/spec/resources");
        List<Manifest> manifests = IntStream.range(0, resources.size())
                .mapToObj(i -> Manifests.of(resources.get(i), "spec.resources[" + i + "]"))
                .flatMap(List::stream)
                .limit(MOST_OBJECTS + 1)
                .toList();
        BadInputException.require(
                manifests.size() <= MOST_OBJECTS,
                "spec.resources: a set may hold at most " + MOST_OBJECTS + " objects; split it");
        return manifests;
    }

    /** As the status lists them. */
    List<ObjectRef> held() {
        return object.at("/status/resources")
                .valueStream()
                .map(StoredSet::heldRef)
                .toList();
    }

    private static ObjectRef heldRef(JsonNode held) {
        String apiVersion = held.path("apiVersion").asText();
        int slash = apiVersion.indexOf('/');
        return new ResourceType(
                        apiVersion.substring(0, Math.max(slash, 0)),
                        apiVersion.substring(slash + 1),
                        held.path("kind").asText(),
                        held.path("resource").asText(),
                        held.has("namespace"))
                .named(held.path("namespace").asText(), held.path("name").asText());
    }

    boolean hasFinalizer() {
        return finalizers().anyMatch(FINALIZER::equals);
    }

    /** Empty if that is so already. */
    Plan finalizer(boolean wanted) {
        return wanted == hasFinalizer()
                ? Plan.EMPTY
                : patch(finalizerPatch(wanted), wanted ? "hold it until its objects are removed" : "let it go");
    }

    /** Takes off the finalizer and the inventory. The set may itself be a member of another, which it stays. */
    Plan release() {
        ObjectNode patch = hasFinalizer() ? finalizerPatch(false) : Json.object();
        for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
            object.at(map).forEachEntry((key, value) -> {
                if (key.startsWith(CONVENTION) && !key.equals(ApplySet.PART_OF)) {
                    patch.withObject(map).putNull(key);
                }
            });
        }
        return patch.isEmpty() ? Plan.EMPTY : patch(patch, "take off its finalizer and inventory");
    }

    private ObjectNode finalizerPatch(boolean wanted) {
        ObjectNode patch = Json.object();
        ArrayNode list = patch.withObjectProperty("metadata").putArray("finalizers");
        finalizers().filter(name -> !name.equals(FINALIZER)).forEach(list::add);
        if (wanted) {
            list.add(FINALIZER);
        }
        return patch;
    }

    private Plan patch(ObjectNode patch, String reason) {
        return Plan.of(new Step.Patch(ref(), "", Precondition.of(object), patch, reason));
    }

    private Stream<String> finalizers() {
        return object.at("/metadata/finalizers").valueStream().map(JsonNode::asText);
    }

    /** Leaves the body out, as that may hold a secret. */
    @Override
    public String toString() {
        return ref().toString();
    }
}
