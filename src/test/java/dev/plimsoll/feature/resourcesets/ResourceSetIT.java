package dev.plimsoll.feature.resourcesets;

import static dev.plimsoll.testing.Eventually.consistently;
import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResourceSetIT extends ResourceSetSteps {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with(Part.CONTROLLER_MANAGER);

    private static final Duration A_FEW_PASSES = Duration.ofMillis(1200);
    private static Replica plimsoll;

    ResourceSetIT() {
        super(cluster);
    }

    @BeforeAll
    static void serve() {
        cluster.apply(Path.of("kubernetes/base/resource-set-policy.yaml"));
        plimsoll = cluster.serve("--features", "resourcesets");
    }

    @Test
    @Tag("native")
    void theExampleFollowsItsClassifierAndRepairsDrift() {
        ObjectRef set = cluster.ref(cluster.apply(Path.of("examples/resource-sets/gpu-settings.yaml")));
        ObjectRef settings = ResourceType.CONFIG_MAP.named("gpu", "gpu-settings");
        ObjectRef worker = cluster.ref(cluster.create(node("worker", "4", "4Gi")));
        awaitReason(set, "NotMatched");
        assertThat(cluster.exists(settings)).isFalse();

        cluster.patch(worker, "metadata: {labels: {gpu: 'true'}}");
        awaitReason(set, "Applied");
        assertThat(members(set)).containsExactly("ConfigMap gpu-settings");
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
        assertThat(members(set)).containsExactly("ConfigMap gpu-settings");

        cluster.apply(Path.of("examples/resource-sets/gpu-settings.yaml"));
        awaitReason(set, "NotMatched");
        assertThat(cluster.exists(settings)).isFalse();
        assertThat(members(set)).isEmpty();
    }

    @Test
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
        assertThat(members(set)).containsExactly("ConfigMap a", "ConfigMap b");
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
        ObjectRef member = ResourceType.CONFIG_MAP.named(namespace, "slow");
        eventually(() -> assertThat(cluster.get(member).path("metadata").has("deletionTimestamp"))
                .isTrue());
        assertThat(cluster.exists(set)).isTrue();
        cluster.patch(member, "metadata: {finalizers: null}");
        eventually(() -> assertThat(cluster.exists(set)).isFalse());
        assertThat(maps(namespace)).containsExactly("marked");
        assertThat(plimsoll.log() + cluster.events("careful")).doesNotContain("hunter2");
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
