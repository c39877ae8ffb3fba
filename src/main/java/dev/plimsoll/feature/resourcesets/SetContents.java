package dev.plimsoll.feature.resourcesets;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.api.ResourceSet.Spec;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Precondition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A ResourceSet's objects, as its service account sees them.
 *
 * @param api Plimsoll's own connection, which reads the set but never touches its objects
 */
record SetContents(Api api, Parsed<Spec> set) {
    private static final int MOST_OBJECTS = 1000;

    /** The manifests are checked only when they are applied, so that a set with a bad one can still be removed. */
    static Parsed<Spec> parse(JsonNode object) {
        return Parsed.of(ResourceSet.TYPE, object, whole -> Json.bind(whole.path("spec"), Spec.class, "spec"));
    }

    ObjectRef account() {
        return new ResourceType("", "v1", "ServiceAccount", "serviceaccounts", true)
                .named(set.ref().namespace(), spec().serviceAccountName());
    }

    /** The API server impersonates an account that does not exist, with whatever bindings still name it. */
    boolean accountIsGone() {
        return api.find(account())
                .map(account -> account.path("metadata").has("deletionTimestamp"))
                .orElse(true);
    }

    Api asAccount() {
        return api.impersonating("system:serviceaccount:" + account().namespace() + ":"
                + account().name());
    }

    ApplySet applySet() {
        return new ApplySet(set.ref(), api, SetStatus.membersOf(set));
    }

    Map<ObjectRef, Precondition> versions(Collection<ObjectRef> members) {
        return Members.versions(asAccount(), applySet().id(), members);
    }

    ApplyOptions options() {
        return ApplyOptions.in(set.ref().namespace())
                .forcing(ApplyOptions.Force.MEMBERS)
                .recreating(Boolean.TRUE.equals(spec().recreate()))
                .allowingDataLoss(requireNonNullElse(spec().allowDataLoss(), List.of()))
                .withoutValues();
    }

    List<Manifest> manifests() {
        List<ObjectNode> resources = spec().resources();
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

    private Spec spec() {
        return set.spec().orElseThrow(() -> new BadInputException(set.problem()));
    }
}
