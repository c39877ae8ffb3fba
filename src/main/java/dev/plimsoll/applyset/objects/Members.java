package dev.plimsoll.applyset.objects;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Precondition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Lists a set's members. Anyone can put the label on large objects, so little of each is kept. */
public final class Members {
    public static final String PART_OF = "applyset.kubernetes.io/part-of";
    public static final String FIELD_MANAGER = "plimsoll-apply";

    /** Far more than a set that anyone could review. */
    private static final int MOST = 20_000;

    private static final String PAGE = "16";

    private Members() {}

    /** The id of the set that an object is labelled with, or empty. */
    public static String partOf(JsonNode object) {
        return object.at("/metadata/labels").path(PART_OF).asText();
    }

    /** The versions of the members that share a kind and a namespace with one of {@code known}. */
    public static Map<ObjectRef, Precondition> versions(Api api, String setId, Collection<ObjectRef> known) {
        List<SetObject> found = new ArrayList<>();
        for (ObjectRef place :
                known.stream().map(ref -> ref.type().named(ref.namespace(), "")).collect(toSet())) {
            try {
                addTo(found, api, setId, place.type(), place.namespace());
            } catch (ApiException e) {
                if (!e.notFound()) {
                    throw e;
                }
            }
        }
        return found.stream().collect(toMap(SetObject::ref, member -> Precondition.of(member.body())));
    }

    public static void addTo(List<SetObject> members, Api api, String setId, ResourceType type, String namespace) {
        pages(api, type, namespace, PART_OF + "=" + setId)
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
        UnaryOperator<ObjectNode> next = page -> {
            String token = page.at("/metadata/continue").asText();
            return token.isEmpty() ? Json.object() : fetch.apply(token);
        };
        return Stream.iterate(fetch.apply(""), page -> !page.isEmpty(), next)
                .flatMap(page -> page.path("items").valueStream())
                .map(ObjectNode.class::cast);
    }

    /** The label alone is not enough: controllers and people copy labels, as from a Service to its Endpoints. */
    private static boolean wasApplied(JsonNode object) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .anyMatch(entry -> entry.path("manager").asText().equals(FIELD_MANAGER));
    }

    private static ObjectNode reduced(ResourceType type, ObjectNode object) {
        ObjectNode small = type.of(object).skeleton();
        ObjectNode metadata = small.withObjectProperty("metadata");
        Optional<KeepMarker> marker = KeepMarker.on(object);
        object.at("/metadata/finalizers").valueStream().limit(1).forEach(metadata.withArray("finalizers")::add);
        metadata.setAll(object.withObjectProperty("metadata").retain("uid", "resourceVersion", "deletionTimestamp"));
        marker.ifPresent(keep -> metadata.putObject("annotations").put(keep.key(), keep.value()));
        return small;
    }
}
