package dev.plimsoll.applyset.objects;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Streams;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Precondition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists a set's members. Anyone can put the label on large objects, so little of each is held. */
public final class Members {
    /** Far more than a set that anyone could review. */
    static final int MOST = 20_000;

    private static final String PAGE = "16";

    private Members() {}

    /** The versions of the members that share a kind and a namespace with one of {@code held}. */
    public static Map<ObjectRef, Precondition> versions(Api api, String setId, Collection<ObjectRef> held) {
        List<SetObject> found = new ArrayList<>();
        for (ObjectRef place :
                held.stream().map(ref -> ref.type().named(ref.namespace(), "")).collect(toSet())) {
            try {
                addTo(found, api, setId, place.type(), place.namespace());
            } catch (ApiException e) {
                if (!e.notFound()) {
                    throw e;
                }
            }
        }
        Map<ObjectRef, Precondition> versions = new HashMap<>();
        found.forEach(member -> versions.put(member.ref(), Precondition.of(member.body())));
        return versions;
    }

    public static void addTo(List<SetObject> members, Api api, String setId, ResourceType type, String namespace) {
        pages(api, type, namespace, ApplySet.PART_OF + "=" + setId)
                .filter(Members::wasApplied)
                .forEach(object -> {
                    if (members.size() == MOST) {
                        throw new PlanException("more than " + MOST + " objects carry the set's label");
                    }
                    members.add(new SetObject(type.of(object), type.namespaced() ? reduced(type, object) : object));
                });
    }

    /** Each small page is fetched only when the one before it is used up. An empty selector means all. */
    public static Stream<ObjectNode> pages(Api api, ResourceType type, String namespace, String selector) {
        Function<String, ObjectNode> fetch = token -> api.get(
                type.path(namespace) + Api.query(Map.of("limit", PAGE, "labelSelector", selector, "continue", token)));
        return Streams.stream(new AbstractIterator<ObjectNode>() {
            private ObjectNode page = fetch.apply("");
            private int next;

            @Override
            protected @Nullable ObjectNode computeNext() {
                while (next == page.path("items").size()) {
                    String token = page.at("/metadata/continue").asText();
                    if (token.isEmpty()) {
                        return endOfData();
                    }
                    page = fetch.apply(token);
                    next = 0;
                }
                return (ObjectNode) page.path("items").path(next++);
            }
        });
    }

    /** The label alone is not enough: controllers and people copy labels, as from a Service to its Endpoints. */
    private static boolean wasApplied(JsonNode object) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .anyMatch(entry -> entry.path("manager").asText().equals(ApplySet.FIELD_MANAGER));
    }

    private static ObjectNode reduced(ResourceType type, ObjectNode object) {
        ObjectNode small = type.of(object).skeleton();
        ObjectNode metadata = small.withObjectProperty("metadata");
        Optional<KeepMarker> marker = KeepMarker.on(object);
        metadata.setAll(object.withObjectProperty("metadata").retain("uid", "resourceVersion", "deletionTimestamp"));
        marker.ifPresent(keep -> metadata.putObject("annotations").put(keep.key(), keep.value()));
        return small;
    }
}
