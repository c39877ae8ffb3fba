package dev.plimsoll.feature.resourcesets;

import static dev.plimsoll.testing.Eventually.consistently;
import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ResourceSetIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with(Part.CONTROLLER_MANAGER).bare();

    private static final Duration A_FEW_PASSES = Duration.ofMillis(1200);
    private static Replica plimsoll;

    @BeforeAll
    static void serve() {
        cluster.plimsoll("install", "--features=resourcesets").run().ok();
        plimsoll = cluster.serve("--features", "resourcesets");
    }

    @Test
    @Order(1)
    void theExampleFollowsItsClassifierAndRepairsDrift() {
        ObjectRef set = cluster.ref(cluster.apply(Path.of("examples/resource-sets/gpu-settings.yaml")));
        ObjectRef settings = ResourceType.CONFIG_MAP.named("gpu", "gpu-settings");
        ObjectRef worker = cluster.ref(cluster.create(node("worker", "4", "4Gi")));
        awaitReason(set, "NotMatched");
        assertThat(cluster.exists(settings)).isFalse();

        cluster.patch(worker, "metadata: {labels: {gpu: 'true'}}");
        awaitReason(set, "Applied");
        assertThat(held(set)).containsExactly("ConfigMap gpu-settings");
        assertThat(cluster.kubectl("get", "resourcesets", "-n", "gpu").ok().stdout())
                .containsPattern("gpu-settings .* has-gpus +Applied +True +1");

        cluster.patch(settings, "data: {sharing: none, theirs: kept}");
        eventually(() -> assertThat(cluster.get(settings).path("data"))
                .hasToString("{\"sharing\":\"time-slicing\",\"theirs\":\"kept\"}"));
        cluster.delete(settings);
        eventually(() -> assertThat(cluster.exists(settings)).isTrue());
        eventually(() -> assertThat(cluster.events("gpu-settings"))
                .containsExactlyInAnyOrder(
                        "Changed: create " + settings, "Changed: update " + settings, "Changed: create " + settings));
        double writes = plimsoll.metric("plimsoll_writes_total", "source=\"resourcesets\"");
        assertThat(writes).isPositive();
        consistently(
                A_FEW_PASSES,
                () -> assertThat(plimsoll.metric("plimsoll_writes_total", "source=\"resourcesets\""))
                        .isEqualTo(writes));

        cluster.delete(
                cluster.type("lib.projectsveltos.io/v1beta1", "Classifier").named("has-gpus"));
        assertThat(awaitReason(set, "ClassifierUnknown")).contains("has-gpus");
        ObjectNode drifted = cluster.patch(settings, "data: {sharing: none}");
        cluster.patch(worker, "metadata: {labels: {gpu: null}}");
        consistently(A_FEW_PASSES, () -> assertThat(cluster.get(settings)).isEqualTo(drifted));
        assertThat(held(set)).containsExactly("ConfigMap gpu-settings");

        cluster.apply(Path.of("examples/resource-sets/gpu-settings.yaml"));
        awaitReason(set, "NotMatched");
        assertThat(cluster.exists(settings)).isFalse();
        assertThat(held(set)).isEmpty();
    }

    @Test
    @Order(2)
    void aSetHasItsAccountsRightsInNamespacesThatAreOpenedToIt() {
        String namespace = cluster.createNamespace("rights");
        ObjectRef set = cluster.ref(cluster.apply(set(namespace, "set", map("a"), map("b"))));
        awaitReason(set, "ServiceAccountMissing");
        addAccount(namespace);
        String[] hint = awaitReason(set, "ImpersonationNotGranted")
                .replaceFirst(".*: kubectl ", "")
                .split(" ", -1);
        cluster.kubectl(hint).ok();
        awaitReason(set, "Applied");

        cluster.apply(set(namespace, "set", map("a"), "{apiVersion: v1, kind: Secret, metadata: {name: s}}"));
        assertThat(awaitReason(set, "ApplyFailed")).contains("system:serviceaccount:rights:deployer", "secrets");
        assertThat(held(set)).containsExactly("ConfigMap a", "ConfigMap b");
        cluster.apply(set(namespace, "set", map("a"), "{apiVersion: v1, metadata: {name: s}}"));
        assertThat(awaitReason(set, "InvalidSpec")).startsWith("spec.resources[1]: kind is missing");
        assertThat(maps(namespace)).containsExactly("a", "b");

        cluster.apply(set(namespace, "set", map("a"), map("c")));
        awaitReason(set, "Applied");
        assertThat(maps(namespace)).containsExactly("a", "c");
        cluster.patch(ResourceType.CONFIG_MAP.named(namespace, "a"), "metadata: {labels: null}");
        eventually(() -> assertThat(maps(namespace)).containsExactly("a", "c"));

        ObjectRef rights =
                cluster.type("rbac.authorization.k8s.io/v1", "RoleBinding").named(namespace, "deployer");
        cluster.delete(rights);
        awaitReason(set, "ApplyFailed");
        cluster.delete(set);
        awaitReason(set, "DestroyFailed");
        addAccount(namespace);
        eventually(() -> assertThat(cluster.exists(set)).isFalse());
        assertThat(maps(namespace)).isEmpty();
    }

    @Test
    @Order(3)
    void onlyWhoMayImpersonateTheAccountMayWriteTheSpec() {
        String namespace = cluster.createNamespace("writers");
        grant(
                namespace,
                "author",
                "{kind: User, name: author}",
                "{apiGroups: [plimsoll.dev], resources: [resourcesets], verbs: ['*']}");
        Api author = cluster.api().impersonating("author");
        String text = set(namespace, "set", map("a"));
        eventually(() -> assertThat(rehearse(author, text).problem())
                .contains("author may not impersonate the service account writers/deployer"));

        ObjectRef set = cluster.ref(cluster.apply(text));
        assertThat(patch(author, set, "{\"metadata\":{\"labels\":{\"team\":\"red\"}}}")
                        .at("/metadata/labels/team")
                        .asText())
                .isEqualTo("red");
        assertThatThrownBy(() -> patch(author, set, "{\"spec\":{\"resources\":[]}}"))
                .hasMessageContaining("may not impersonate");

        grant(
                namespace,
                "as-deployer",
                "{kind: User, name: author}",
                "{apiGroups: [''], resources: [serviceaccounts], resourceNames: [deployer], verbs: [impersonate]}");
        eventually(() -> assertThat(
                        rehearse(author, set(namespace, "set", map("b"))).problem())
                .isEmpty());
        assertThat(rehearse(author, text.replace("deployer", "admin")).problem())
                .contains("writers/admin");
    }

    @Test
    @Order(4)
    void aSetWhoseAccountIsGoneDoesNotHoldItsNamespace() {
        String namespace = openNamespace("doomed");
        ObjectRef set = cluster.ref(cluster.apply(set(namespace, "set", map("a"))));
        awaitReason(set, "Applied");
        cluster.deleteAll(cluster.type("rbac.authorization.k8s.io/v1", "RoleBinding"), namespace);
        awaitReason(set, "ImpersonationNotGranted");

        cluster.delete(ResourceType.NAMESPACE.named(namespace));

        eventually(() -> assertThat(cluster.exists(set)).isFalse());
        assertThat(plimsoll.log())
                .contains("ServiceAccount doomed/deployer is gone; these may remain: ConfigMap doomed/a");
    }

    @Test
    @Order(4)
    void aSetKeepsWhatIsMarkedWaitsForFinalizersAndQuotesNoValue() {
        String namespace = openNamespace("careful");
        String marked = map("marked, annotations: {helm.sh/resource-policy: keep}");
        String slow = map("slow, finalizers: [example.com/hold]");
        ObjectRef set = cluster.ref(cluster.apply(set(namespace, "careful", marked, slow)));
        awaitReason(set, "Applied");

        cluster.apply(set(
                namespace,
                "careful",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: {password: hunter2}}}"));
        assertThat(awaitReason(set, "ApplyFailed")).contains(".data.k").doesNotContain("hunter2");

        cluster.delete(set);
        ObjectRef held = ResourceType.CONFIG_MAP.named(namespace, "slow");
        eventually(() -> assertThat(cluster.get(held).path("metadata").has("deletionTimestamp"))
                .isTrue());
        assertThat(cluster.exists(set)).isTrue();
        cluster.patch(held, "metadata: {finalizers: null}");
        eventually(() -> assertThat(cluster.exists(set)).isFalse());
        assertThat(maps(namespace)).containsExactly("marked");
        assertThat(plimsoll.log() + cluster.events("careful")).doesNotContain("hunter2");
    }

    @Test
    @Order(5)
    void uninstallLeavesObjectsUnlessTheirSetIsGoingAndItsAccountMayDeleteThem() {
        String namespace = openNamespace("leaving");
        String revoked = openNamespace("revoked");
        ObjectRef staying = cluster.ref(cluster.apply(set(namespace, "staying", map("a"))));
        ObjectRef going = cluster.ref(cluster.apply(set(namespace, "going", map("b"))));
        ObjectRef powerless = cluster.ref(cluster.apply(set(revoked, "powerless", map("c"))));
        Stream.of(staying, going, powerless).forEach(set -> awaitReason(set, "Applied"));
        plimsoll.stop();
        cluster.deleteAll(cluster.type("rbac.authorization.k8s.io/v1", "RoleBinding"), revoked);
        cluster.delete(going);
        cluster.delete(powerless);

        assertThat(cluster.plimsoll("uninstall", "--dry-run").run().ok().stdout())
                .contains(
                        "update ConfigMap leaving/a: take it out of " + staying,
                        "update " + staying + ": take off its finalizer",
                        "delete ConfigMap leaving/b");
        assertThat(cluster.plimsoll("uninstall", "--purge").run().ok().stderr())
                .contains("ConfigMap revoked/c of " + powerless + " stays");

        assertThat(List.of(
                        staying,
                        going,
                        powerless,
                        ResourceType.CONFIG_MAP.named(namespace, "a"),
                        ResourceType.CONFIG_MAP.named(namespace, "b")))
                .noneMatch(cluster::exists);
        assertThat(ApplySet.partOf(cluster.get(ResourceType.CONFIG_MAP.named(revoked, "c"))))
                .isEmpty();
    }

    /** Gives the condition's message. */
    private static String awaitReason(ObjectRef set, String reason) {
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

    private static List<String> held(ObjectRef set) {
        return cluster.get(set)
                .at("/status/resources")
                .valueStream()
                .map(held ->
                        held.path("kind").asText() + " " + held.path("name").asText())
                .toList();
    }

    private static List<String> maps(String namespace) {
        return cluster.api().list(ResourceType.CONFIG_MAP, namespace, ApplySet.PART_OF).stream()
                .map(map -> map.at("/metadata/name").asText())
                .toList();
    }

    private static String map(String name) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}";
    }

    private static String set(String namespace, String name, String... resources) {
        return """
                apiVersion: plimsoll.dev/v1alpha1
                kind: ResourceSet
                metadata: {name: %s, namespace: %s}
                spec: {serviceAccountName: deployer, resources: [%s]}
                """.formatted(name, namespace, String.join(", ", resources));
    }

    private static String openNamespace(String name) {
        addAccount(cluster.createNamespace(name));
        grant(
                name,
                "plimsoll",
                "{kind: ServiceAccount, name: plimsoll, namespace: plimsoll-system}",
                "{apiGroups: [''], resources: [serviceaccounts], resourceNames: [deployer], verbs: [impersonate]}");
        return name;
    }

    private static void addAccount(String namespace) {
        cluster.apply(cluster.type("v1", "ServiceAccount")
                .named(namespace, "deployer")
                .skeleton());
        grant(
                namespace,
                "deployer",
                "{kind: ServiceAccount, name: deployer, namespace: " + namespace + "}",
                "{apiGroups: [''], resources: [configmaps], verbs: [get, list, create, patch, delete]}");
    }

    private static void grant(String namespace, String name, String subject, String rule) {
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

    private static Outcome rehearse(Api user, String yaml) {
        ObjectNode set = Manifests.parse(yaml, "the set").get(0).object();
        return new StepRunner(user).rehearse(new Step.Apply(cluster.ref(set), set, "author", true, ""));
    }

    private static ObjectNode patch(Api user, ObjectRef set, String patch) {
        return user.send(
                "PATCH", set.path(), "application/merge-patch+json", YamlText.parse(patch, "the patch"), Api.TIMEOUT);
    }
}
