package dev.plimsoll.applyset.objects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Discovery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds that one pass can use: those that the cluster serves, and those that its own manifests define. */
public final class Kinds {
    private final Discovery discovery;
    private final List<ResourceType> defined;
    private final Map<String, List<ResourceType>> served = new HashMap<>();

    public Kinds(Api api, List<Manifest> manifests) {
        discovery = new Discovery(api);
        defined = manifests.stream().flatMap(Kinds::definedBy).toList();
    }

    private static Stream<ResourceType> definedBy(Manifest manifest) {
        if (!manifest.kind().equals(ResourceType.CRD.kind())
                || !manifest.group().equals(ResourceType.CRD.group())) {
            return Stream.empty();
        }
        JsonNode spec = manifest.object().path("spec");
        return spec.path("versions")
                .valueStream()
                .filter(version -> version.path("served").asBoolean())
                .map(version -> new ResourceType(
                        spec.path("group").asText(),
                        version.path("name").asText(),
                        spec.at("/names/kind").asText(),
                        spec.at("/names/plural").asText(),
                        spec.path("scope").asText().equals("Namespaced")));
    }

    /** In exactly the manifest's version. */
    public ResourceType require(Manifest manifest) {
        String version = manifest.apiVersion().substring(manifest.apiVersion().indexOf('/') + 1);
        return defined.stream()
                .filter(type -> type.apiVersion().equals(manifest.apiVersion())
                        && type.kind().equals(manifest.kind()))
                .findFirst()
                .or(() -> find(manifest.group(), version, manifest.kind()))
                .orElseThrow(() -> new PlanException(manifest + ": " + notServed(manifest)));
    }

    public String notServed(Manifest manifest) {
        return "the cluster does not serve " + manifest.kind() + " in " + manifest.apiVersion()
                + served(new GroupKind(manifest.group(), manifest.kind()))
                        .map(other -> "; use " + other.apiVersion())
                        .orElse("");
    }

    /** In the best version that the cluster has. Empty means that there can be no such objects. */
    public Optional<ResourceType> served(GroupKind kind) {
        return discovery.versions(kind.group()).stream()
                .map(version -> find(kind.group(), version, kind.kind()))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** A version that is still served once the manifests' definitions are applied. */
    public ResourceType afterApplying(ResourceType type) {
        return defined.contains(type)
                ? type
                : defined.stream()
                        .filter(other -> GroupKind.of(other).equals(GroupKind.of(type)))
                        .findFirst()
                        .orElse(type);
    }

    private Optional<ResourceType> find(String group, String version, String kind) {
        return served.computeIfAbsent(group + "/" + version, key -> discovery.types(group, version)).stream()
                .filter(type -> type.kind().equals(kind))
                .findFirst();
    }
}
