package dev.plimsoll.runtime.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.meta.ResourceType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which kinds the API server serves. It asks one group at a time, so that a broken API hides no other. */
public final class Discovery {
    private static final Pattern GROUP_VERSION = Pattern.compile("(?:[a-z0-9][a-z0-9.-]{0,252})?/[a-z0-9-]{1,63}");

    private final Api api;

    public Discovery(Api api) {
        this.api = api;
    }

    /**
     * Empty if the kind is not served. Nothing is cached.
     *
     * @throws ApiException if that cannot be known, as when an aggregated API is down
     */
    public Optional<ResourceType> find(String group, String version, String kind) {
        return types(group, version).stream()
                .filter(type -> type.kind().equals(kind))
                .findFirst();
    }

    public Optional<ResourceType> find(String apiVersion, String kind) {
        int slash = apiVersion.indexOf('/');
        return find(apiVersion.substring(0, Math.max(slash, 0)), apiVersion.substring(slash + 1), kind);
    }

    /** The kinds of one group version, without subresources. */
    public List<ResourceType> types(String group, String version) {
        return types(group, version, List.of());
    }

    /** Only those that support all of these verbs. */
    public List<ResourceType> types(String group, String version, List<String> verbs) {
        // The API server decodes an escaped slash, so other text could lead to any path that this connection may read.
        if (!GROUP_VERSION.matcher(group + "/" + version).matches()) {
            return List.of();
        }
        return api.find(ResourceType.groupPath(group, version)).stream()
                .flatMap(list -> list.path("resources").valueStream())
                .filter(resource -> !resource.path("name").asText().contains("/"))
                .filter(resource -> resource.path("verbs")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList()
                        .containsAll(verbs))
                .map(resource -> new ResourceType(
                        group,
                        version,
                        resource.path("kind").asText(),
                        resource.path("name").asText(),
                        resource.path("namespaced").asBoolean()))
                .toList();
    }

    /** A group's versions, the preferred one first; empty if the group is not served. */
    public List<String> versions(String group) {
        if (group.isEmpty()) {
            return List.of("v1");
        }
        return api.find("/apis/" + ResourceType.segment(group)).stream()
                .flatMap(found -> Stream.concat(
                        Stream.of(found.path("preferredVersion")),
                        found.path("versions").valueStream()))
                .map(version -> version.path("version").asText())
                .filter(version -> !version.isEmpty())
                .distinct()
                .toList();
    }
}
