package dev.plimsoll.applyset.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Precondition;
import java.util.Base64;
import java.util.List;

/** An object whose kind and place are known: a parsed manifest, or a member read from the cluster. */
public record SetObject(ObjectRef ref, ObjectNode body) {
    private static final List<String> SET_BY_SERVER = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "managedFields",
            "selfLink");

    /** A checked copy that is ready to apply; the manifest is not changed. */
    public static SetObject parse(Manifest manifest, ResourceType type, String defaultNamespace) {
        check(manifest);
        ObjectRef ref =
                type.named(manifest.namespace().isEmpty() ? defaultNamespace : manifest.namespace(), manifest.name());
        ObjectNode body = withoutServerFields(manifest.object());
        ObjectNode metadata = body.withObjectProperty("metadata");
        if (type.namespaced()) {
            metadata.put("namespace", ref.namespace());
        } else {
            metadata.remove("namespace");
        }
        if (type.equals(ResourceType.SECRET)) {
            // The server keeps no record of who wrote stringData, so a key removed from it would stay for ever.
            body.path("stringData")
                    .forEachEntry((key, value) -> body.withObjectProperty("data")
                            .put(
                                    key,
                                    Base64.getEncoder()
                                            .encodeToString(value.asText("").getBytes(UTF_8))));
            body.remove("stringData");
        }
        ControllerFields.removeKnown(type, body);
        return new SetObject(ref, body);
    }

    /** What can be told without a cluster. */
    public static void check(Manifest manifest) {
        JsonNode metadata = manifest.object().path("metadata");
        if (!metadata.path("name").isTextual() || manifest.name().isEmpty()) {
            throw manifest.invalid(
                    metadata.has("generateName")
                            ? "metadata.generateName cannot be applied; give the object a name"
                            : "metadata.name is missing, or is not text");
        }
        if (metadata.hasNonNull("namespace") && !metadata.path("namespace").isTextual()) {
            throw manifest.invalid("metadata.namespace is not text; quote it");
        }
        for (String part : List.of(manifest.name(), manifest.namespace())) {
            if (part.matches("(?s)\\.\\.?|.*[/%\\p{Cntrl}].*")) {
                throw manifest.invalid(
                        "a name or namespace may not be . or .., nor contain /, % or a control character");
            }
        }
        requireText(manifest, "metadata.labels", metadata.path("labels"));
        requireText(manifest, "metadata.annotations", metadata.path("annotations"));
        if (manifest.apiVersion().equals("v1") && manifest.kind().equals("Secret")) {
            // The server's own complaint would quote the value, and so would a key that has swallowed one.
            requirePlainKeys(manifest, "the Secret", manifest.object());
            requirePlainKeys(manifest, "data", manifest.object().path("data"));
            requirePlainKeys(manifest, "stringData", manifest.object().path("stringData"));
            requireText(manifest, "data", manifest.object().path("data"));
            requireText(manifest, "stringData", manifest.object().path("stringData"));
        }
    }

    private static void requirePlainKeys(Manifest manifest, String field, JsonNode map) {
        int bad = Iterables.indexOf(map.properties(), entry -> !entry.getKey().matches("[-.\\w]+"));
        if (bad >= 0) {
            throw manifest.invalid("key number " + (bad + 1) + " of " + field
                    + " may have only letters, digits, -, _ and .; is a space missing after a colon?");
        }
    }

    private static void requireText(Manifest manifest, String field, JsonNode map) {
        if (!map.isObject() && !map.isNull() && !map.isMissingNode()) {
            throw manifest.invalid(field + " must be a map");
        }
        map.forEachEntry((key, value) -> {
            if (!value.isTextual() && !value.isNull()) {
                throw manifest.invalid(field + "." + key + " is not text; quote it");
            }
        });
    }

    public static ObjectNode withoutServerFields(ObjectNode object) {
        ObjectNode copy = object.deepCopy();
        copy.withObjectProperty("metadata").remove(SET_BY_SERVER);
        return copy;
    }

    public String uid() {
        return Precondition.of(body).uid();
    }

    public String kind() {
        return ref.type().kind();
    }

    public boolean terminating() {
        return body.path("metadata").has("deletionTimestamp");
    }

    /** Whether deleting it deletes other objects too. */
    public static boolean isContainer(ObjectRef ref) {
        return ref.type().equals(ResourceType.NAMESPACE) || ref.type().equals(ResourceType.CRD);
    }

    /** The Namespace and the CRD that an object would go down with, if there are such. */
    public static List<ObjectRef> containersOf(ObjectRef ref) {
        return List.of(
                ResourceType.NAMESPACE.named(ref.namespace()),
                ResourceType.CRD.named(ref.type().qualifiedPlural()));
    }

    /** Leaves the body out, as that may hold a secret. */
    @Override
    public String toString() {
        return ref.toString();
    }
}
