package dev.plimsoll.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.sandbox.Seeder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.yaml.snakeyaml.Yaml;

/** An administrator's shorthand for reading and changing objects in a test. */
public abstract class Admin {
    public abstract Api api();

    abstract Seeder seeder();

    public ResourceType type(String apiVersion, String kind) {
        return seeder().type(apiVersion, kind);
    }

    /** Server-side apply of every document, in order. Gives the last as stored. */
    public ObjectNode apply(String yaml) {
        return apply(Manifests.parse(yaml, "the test's YAML"));
    }

    /** A file, or the files of a folder. */
    public ObjectNode apply(Path path) {
        return apply(Manifests.DEFAULT.read(path, false));
    }

    public ObjectNode apply(ObjectNode object) {
        return seeder().apply(object);
    }

    private ObjectNode apply(List<Manifest> manifests) {
        seeder().define(manifests.stream()
                .filter(Admin::isDefinition)
                .map(Manifest::object)
                .toList());
        return manifests.stream()
                .map(manifest -> apply(manifest.object()))
                .reduce((first, next) -> next)
                .orElseThrow();
    }

    private static boolean isDefinition(Manifest manifest) {
        return manifest.kind().equals(ResourceType.CRD.kind());
    }

    /** From a {@link TestNode} or a {@link TestPod}. */
    public ObjectNode create(Supplier<ObjectNode> builder) {
        return create(builder.get());
    }

    public ObjectNode create(ObjectNode object) {
        ObjectRef ref = ref(object);
        return Api.retryThrottled(
                () -> api().send("POST", ref.type().path(ref.namespace()), Api.JSON, object, Api.TIMEOUT));
    }

    public String createNamespace(String name) {
        apply(ResourceType.NAMESPACE.named(name).skeleton());
        return name;
    }

    public ObjectRef ref(JsonNode object) {
        return type(object.path("apiVersion").asText(), object.path("kind").asText())
                .named(
                        object.at("/metadata/namespace").asText("default"),
                        object.at("/metadata/name").asText());
    }

    public ObjectNode get(ObjectRef ref) {
        return api().get(ref.path());
    }

    /** The object as it is now. */
    public ObjectNode get(JsonNode object) {
        return get(ref(object));
    }

    public boolean exists(ObjectRef ref) {
        return api().find(ref).isPresent();
    }

    public ObjectNode node(String name) {
        return get(ResourceType.NODE.named(name));
    }

    public ObjectNode pod(String namespace, String name) {
        return get(ResourceType.POD.named(namespace, name));
    }

    /** Empty arguments mean all. */
    public List<PodInfo> pods(String namespace, String labelSelector) {
        return api().list(ResourceType.POD, namespace, labelSelector).stream()
                .map(PodInfo::of)
                .toList();
    }

    /** A JSON merge patch, written as JSON or YAML. */
    public ObjectNode patch(ObjectRef ref, String patch) {
        return mergePatch(ref.path(), patch);
    }

    /** The same on the status subresource; the patch starts with {@code status}. */
    public ObjectNode patchStatus(ObjectRef ref, String patch) {
        return mergePatch(ref.path() + "/status", patch);
    }

    private ObjectNode mergePatch(String path, String patch) {
        JsonNode body = Json.tree(new Yaml().load(patch));
        return api().send("PATCH", path, "application/merge-patch+json", body, Api.TIMEOUT);
    }

    /** With no grace period, so that a pod needs no kubelet to go. An absent object is no error. */
    public void delete(ObjectRef ref) {
        deleteAt(ref.path());
    }

    /** Every object of the kind in a namespace, or every one of a cluster-scoped kind. */
    public void deleteAll(ResourceType type, String namespace) {
        deleteAt(type.path(namespace));
    }

    private void deleteAt(String path) {
        ObjectNode options = Json.object().put("gracePeriodSeconds", 0).put("propagationPolicy", "Background");
        try {
            api().send("DELETE", path, Api.JSON, options, Api.TIMEOUT);
        } catch (ApiException e) {
            if (!e.notFound()) {
                throw e;
            }
        }
    }

    /** The Events about objects of that name, each as {@code Reason: message}. */
    public List<String> events(String objectName) {
        return api().list(ResourceType.EVENT, "", "").stream()
                .filter(event -> event.at("/involvedObject/name").asText().equals(objectName))
                .map(event -> event.path("reason").asText() + ": "
                        + event.path("message").asText())
                .toList();
    }

    /** One of an object's conditions; a missing node if it has none of that type. */
    public static JsonNode condition(JsonNode object, String type) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals(type))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
