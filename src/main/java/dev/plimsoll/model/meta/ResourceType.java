package dev.plimsoll.model.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.UrlEscapers;

/** A kind and where it is served. The core group is the empty string. */
public record ResourceType(String group, String version, String kind, String plural, boolean namespaced) {
    public static final ResourceType NODE = new ResourceType("", "v1", "Node", "nodes", false);
    public static final ResourceType POD = new ResourceType("", "v1", "Pod", "pods", true);
    public static final ResourceType NAMESPACE = new ResourceType("", "v1", "Namespace", "namespaces", false);
    public static final ResourceType SECRET = new ResourceType("", "v1", "Secret", "secrets", true);
    public static final ResourceType CONFIG_MAP = new ResourceType("", "v1", "ConfigMap", "configmaps", true);
    public static final ResourceType EVENT = new ResourceType("", "v1", "Event", "events", true);
    public static final ResourceType LEASE = new ResourceType("coordination.k8s.io", "v1", "Lease", "leases", true);
    public static final ResourceType CRD = new ResourceType(
            "apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions", false);

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** The collection in one namespace, or in all of them for an empty one. */
    public String path(String namespace) {
        String scope = namespaced && !namespace.isEmpty() ? "/namespaces/" + segment(namespace) : "";
        return groupPath(group, version) + scope + "/" + plural;
    }

    public static String groupPath(String group, String version) {
        return (group.isEmpty() ? "/api/" : "/apis/" + segment(group) + "/") + segment(version);
    }

    /** Text as one segment of a URL's path. */
    public static String segment(String text) {
        return UrlEscapers.urlPathSegmentEscaper().escape(text);
    }

    public ObjectRef named(String namespace, String name) {
        return new ObjectRef(this, namespaced ? namespace : "", name);
    }

    public ObjectRef named(String name) {
        return named("", name);
    }

    /** The reference to an object of this type. */
    public ObjectRef of(JsonNode object) {
        return named(
                object.at("/metadata/namespace").asText(),
                object.at("/metadata/name").asText());
    }

    /** As RBAC and kubectl spell it: {@code taspolicies.telemetry.intel.com}. */
    public String qualifiedPlural() {
        return group.isEmpty() ? plural : plural + "." + group;
    }
}
