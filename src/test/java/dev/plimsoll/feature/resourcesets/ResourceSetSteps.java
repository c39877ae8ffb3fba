package dev.plimsoll.feature.resourcesets;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.TestCluster;
import java.util.List;

/** What the tests of ResourceSets do on a cluster. */
abstract class ResourceSetSteps {
    private final TestCluster cluster;

    ResourceSetSteps(TestCluster cluster) {
        this.cluster = cluster;
    }

    /** Gives the condition's message. */
    String awaitReason(ObjectRef set, String reason) {
        StringBuilder message = new StringBuilder();
        eventually(() -> {
            ObjectNode stored = cluster.get(set);
            JsonNode ready = Admin.condition(stored, "Ready");
            assertThat(ready.path("reason").asText()).as(ready.toString()).isEqualTo(reason);
            assertThat(ready.path("observedGeneration")).isEqualTo(stored.at("/metadata/generation"));
            message.append(ready.path("message").asText());
        });
        return message.toString();
    }

    List<String> members(ObjectRef set) {
        return cluster.get(set)
                .at("/status/resources")
                .valueStream()
                .map(member ->
                        member.path("kind").asText() + " " + member.path("name").asText())
                .toList();
    }

    List<String> maps(String namespace) {
        return cluster.api().list(ResourceType.CONFIG_MAP, namespace, Members.PART_OF).stream()
                .map(map -> map.at("/metadata/name").asText())
                .toList();
    }

    static String map(String name) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}";
    }

    static String set(String namespace, String name, String... resources) {
        return """
                apiVersion: plimsoll.dev/v1alpha1
                kind: ResourceSet
                metadata: {name: %s, namespace: %s}
                spec: {serviceAccountName: deployer, resources: [%s]}
                """.formatted(name, namespace, String.join(", ", resources));
    }

    String openNamespace(String name) {
        addAccount(cluster.createNamespace(name));
        grant(
                name,
                "plimsoll",
                "{kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}",
                "{apiGroups: [''], resources: [serviceaccounts], resourceNames: [deployer], verbs: [impersonate]}");
        return name;
    }

    void addAccount(String namespace) {
        cluster.apply(cluster.type("v1", "ServiceAccount")
                .named(namespace, "deployer")
                .skeleton());
        grant(
                namespace,
                "deployer",
                "{kind: ServiceAccount, name: deployer, namespace: " + namespace + "}",
                "{apiGroups: [''], resources: [configmaps], verbs: [get, list, create, patch, delete]}");
    }

    void grant(String namespace, String name, String subject, String rule) {
        cluster.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {namespace: %1$s, name: %2$s}
                rules: [%4$s]
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {namespace: %1$s, name: %2$s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: %2$s}
                subjects: [%3$s]
                """.formatted(namespace, name, subject, rule));
    }
}
