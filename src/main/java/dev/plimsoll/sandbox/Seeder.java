package dev.plimsoll.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Discovery;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Puts objects into a throwaway cluster, in the given order and with no inventory. */
public final class Seeder {
    private final Api api;
    private final Map<String, ResourceType> types = new ConcurrentHashMap<>();

    public Seeder(Api api) {
        this.api = api;
    }

    /** Server-side apply. A namespaced object with no namespace goes to {@code default}. */
    public ObjectNode apply(ObjectNode object) {
        ResourceType type =
                type(object.path("apiVersion").asText(), object.path("kind").asText());
        String namespace = object.at("/metadata/namespace").asText("default");
        ObjectRef ref = type.named(namespace, object.at("/metadata/name").asText());
        String query = Api.query(Map.of("fieldManager", "sandbox", "force", "true"));
        return Api.retryThrottled(
                () -> api.send("PATCH", ref.path() + query, "application/apply-patch+yaml", object, Api.TIMEOUT));
    }

    /** Returns once the kinds that they define are served. */
    public void define(List<ObjectNode> definitions) {
        definitions.forEach(this::apply);
        for (ObjectNode definition : definitions) {
            JsonNode spec = definition.path("spec");
            spec.path("versions")
                    .valueStream()
                    .filter(version -> version.path("served").asBoolean())
                    .map(version -> spec.path("group").asText() + "/"
                            + version.path("name").asText())
                    .forEach(apiVersion ->
                            awaitKind(apiVersion, spec.at("/names/kind").asText()));
        }
    }

    private void awaitKind(String apiVersion, String kind) {
        Wait.until(
                kind + " is served",
                () -> new Discovery(api).find(apiVersion, kind).isPresent());
    }

    public ResourceType type(String apiVersion, String kind) {
        return types.computeIfAbsent(
                apiVersion + " " + kind,
                name -> new Discovery(api)
                        .find(apiVersion, kind)
                        .orElseThrow(() -> new SandboxException("the cluster does not serve " + name)));
    }
}
