package dev.plimsoll.applyset.inventory;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Where a set's members may be: every kind, in every namespace. */
public record SetInventory(Set<GroupKind> kinds, Set<String> namespaces) {
    private static final String KINDS = "applyset.kubernetes.io/contains-group-kinds";
    private static final String NAMESPACES = "applyset.kubernetes.io/additional-namespaces";
    private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

    public static SetInventory of(Collection<ObjectRef> members) {
        return new SetInventory(
                members.stream().map(ref -> GroupKind.of(ref.type())).collect(toSet()),
                members.stream()
                        .map(ObjectRef::namespace)
                        .filter(namespace -> !namespace.isEmpty())
                        .collect(toSet()));
    }

    public static SetInventory recordedOn(Optional<ObjectNode> parent) {
        JsonNode annotations = parent.orElseGet(Json::object).at("/metadata/annotations");
        return new SetInventory(
                COMMAS.splitToStream(annotations.path(KINDS).asText())
                        .map(GroupKind::parse)
                        .collect(toSet()),
                Set.copyOf(COMMAS.splitToList(annotations.path(NAMESPACES).asText())));
    }

    public SetInventory plus(SetInventory other) {
        return new SetInventory(
                Set.copyOf(Sets.union(kinds, other.kinds)), Set.copyOf(Sets.union(namespaces, other.namespaces)));
    }

    public SetInventory plus(Collection<ObjectRef> members) {
        return plus(of(members));
    }

    /** The convention leaves the parent's own namespace unsaid. */
    Map<String, String> annotations(String parentNamespace) {
        return Map.of(
                KINDS, sorted(kinds.stream().map(GroupKind::toString)),
                NAMESPACES, sorted(namespaces.stream().filter(namespace -> !namespace.equals(parentNamespace))));
    }

    private static String sorted(Stream<String> names) {
        return names.sorted().collect(joining(","));
    }
}
