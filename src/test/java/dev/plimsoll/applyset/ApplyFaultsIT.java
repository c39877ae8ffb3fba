package dev.plimsoll.applyset;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.applyset.verbs.Waits;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Refused writes, changes that cannot be made in place, and passes that die, against a real API server. */
@Tag("slow")
class ApplyFaultsIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with();

    private static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: one}}";
    private static final String JOB = """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: job, labels: {team: red}}
            spec:
              parallelism: 1
              template:
                metadata: {labels: {own: label}}
                spec: {restartPolicy: Never, containers: [{name: main, image: one}]}
            """;
    private static final String DEPLOYMENT = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {tier: front}}
              template:
                metadata: {labels: {tier: front}, creationTimestamp: null}
                spec: {containers: [{name: main, image: one, resources: {requests: {cpu: 0.5}}}]}
            """;
    private static final String ROLE = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: one}}";
    private static final String BINDING = """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: binding}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: one}
            """;
    private static final String WIDGETS = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: widgets.apply.example}
            spec:
              group: apply.example
              scope: Namespaced
              names: {kind: Widget, plural: widgets}
              versions:
              - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}}
            """;
    private static final String WIDGET = "{apiVersion: apply.example/v1, kind: Widget, metadata: {name: w}, size: 1}";
    private static final AtomicInteger NAMESPACES = new AtomicInteger();

    private final String namespace = cluster.createNamespace("apply-faults-" + NAMESPACES.incrementAndGet());
    private final ApplySet set = new ApplySet(ResourceType.SECRET.named(namespace, "set"));
    private final Client client = Client.direct(cluster.api(), Eventually.LIMIT, change -> {});
    private ApplyOptions options = ApplyOptions.in(namespace);

    private static List<Manifest> parse(String... documents) {
        return Manifests.parse(String.join("\n---\n", documents), "f");
    }

    private Ensurer plan(String... documents) {
        return set.apply(cluster.api(), parse(documents), options);
    }

    private List<String> apply(String... documents) {
        Ensurer plan = plan(documents);
        List<String> planned = plan.changes().stream().map(Change::label).toList();
        plan.ensure(client);
        // What was still going at the end of the first is taken out of the inventory by the second.
        assertThat(plan(documents).plan().steps())
                .as("a second apply")
                .allMatch(step -> planned.contains("delete") && step.reason().equals("update the inventory"));
        return planned;
    }

    private ObjectRef ref(String document) {
        Manifest manifest = parse(document).get(0);
        return cluster.type(manifest.apiVersion(), manifest.kind()).named(namespace, manifest.name());
    }

    private String live(String document, String pointer) {
        return cluster.get(ref(document)).at(pointer).asText();
    }

    private void assertNeedsRecreating(String before, String after, String field) {
        apply(before);
        String uid = live(before, "/metadata/uid");
        assertThatThrownBy(() -> apply(after)).hasMessageContainingAll(field, "--recreate");
        assertThat(live(before, "/metadata/uid")).isEqualTo(uid);

        options = options.recreating(true);
        assertThat(apply(after)).containsExactly("recreate");
        assertThat(live(before, "/metadata/uid")).isNotEqualTo(uid);
    }

    @Test
    void aRefusedWriteIsAnError() {
        apply(JOB);
        Ensurer plan = plan(JOB.replace("red", "blue"));

        assertThatThrownBy(() ->
                        plan.ensure(Client.direct(cluster.api().impersonating("nobody"), Duration.ZERO, change -> {})))
                .hasMessageContainingAll("could not apply Job " + namespace + "/job", "forbidden");
    }

    @Test
    void impersonationHoldsForCallsAndWatchesAndLeavesTheOriginalAlone() {
        Api nobody = cluster.api().impersonating("nobody");

        assertThatThrownBy(() -> nobody.find(ref(MAP))).hasMessageContaining("User \"nobody\" cannot get");
        assertThatThrownBy(() ->
                        nobody.client().configMaps().inNamespace(namespace).list())
                .hasMessageContaining("User \"nobody\" cannot list");
        assertThat(cluster.api().may("delete", ResourceType.NODE, "", "")).isTrue();
    }

    @Test
    void aJobsMutableFieldsChangeInPlace() {
        options = options.recreating(true);
        apply(JOB);
        String uid = live(JOB, "/metadata/uid");

        assertThat(apply(JOB.replace("red", "blue")
                        .replace("parallelism: 1", "parallelism: 3\n  activeDeadlineSeconds: 9")))
                .containsExactly("update");
        assertThat(Stream.of(
                        "/metadata/uid", "/metadata/labels/team", "/spec/parallelism", "/spec/activeDeadlineSeconds"))
                .map(pointer -> live(JOB, pointer))
                .containsExactly(uid, "blue", "3", "9");
    }

    @Test
    void aNewTemplateRecreatesAJob() {
        assertNeedsRecreating(JOB, JOB.replace("image: one", "image: two"), "spec.template");
    }

    @Test
    void recreatingWaitsForFinalizersButNotForEver() {
        apply(JOB);
        cluster.patch(ref(JOB), "metadata: {finalizers: [example.com/hold]}");
        options = options.recreating(true);
        String changed = JOB.replace("image: one", "image: two");

        assertThatThrownBy(
                        () -> plan(changed).ensure(Client.direct(cluster.api(), Duration.ofMillis(200), change -> {})))
                .hasMessageContainingAll("timed out", "example.com/hold");
        Ensurer again = plan(changed);
        CompletableFuture<Void> waiting = CompletableFuture.runAsync(() -> again.ensure(client));
        cluster.patch(ref(JOB), "metadata: {finalizers: null}");
        waiting.join();
        assertThat(live(JOB, "/spec/template/spec/containers/0/image")).isEqualTo("two");
    }

    @Test
    void othersFieldsAreKeptAndTakenOnlyByForce() {
        String account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, labels: {v: one}}}";
        apply(DEPLOYMENT, account);
        cluster.patch(ref(DEPLOYMENT), "{metadata: {labels: {theirs: x}}, spec: {replicas: 7}}");
        assertThat(plan(DEPLOYMENT, account).plan().steps()).isEmpty();

        apply(DEPLOYMENT.replace("image: one", "image: two"), account.replace("one", "two"));
        assertThat(live(DEPLOYMENT, "/spec/replicas") + live(DEPLOYMENT, "/metadata/labels/theirs"))
                .isEqualTo("7x");
        assertThat(live(account, "/metadata/labels/v")).isEqualTo("two");

        String scaled = DEPLOYMENT + "  replicas: 2";
        assertThatThrownBy(() -> apply(scaled)).hasMessageContainingAll(".spec.replicas", "--force-conflicts");
        assertThat(cluster.exists(ref(account))).as("nothing is pruned").isTrue();
        options = options.forcing(ApplyOptions.Force.ALWAYS);
        apply(scaled);
        assertThat(live(DEPLOYMENT, "/spec/replicas")).isEqualTo("2");
    }

    @Test
    void anyChangeOfASelectorIsSeen() {
        assertNeedsRecreating(DEPLOYMENT, DEPLOYMENT.replace("front", "back"), "spec.selector");
    }

    @Test
    void aNewRoleRefRecreates() {
        assertNeedsRecreating(BINDING, BINDING.replace("one", "two"), "roleRef");
    }

    @Test
    void aNewClusterIpRecreates() {
        String service =
                "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {clusterIP: 10.96.0.21, ports: [{port: 80}]}}";
        assertNeedsRecreating(service, service.replace(".21", ".22"), "spec.clusterIP");
        assertThat(live(service, "/spec/clusterIP")).isEqualTo("10.96.0.22");
    }

    @Test
    void anInvalidReplacementNeverCostsTheOldObject() {
        apply(JOB);
        options = options.recreating(true);

        assertThatThrownBy(() -> apply(JOB.replace("Never", "Sometimes"))).hasMessageContaining("restartPolicy");
        assertThat(cluster.exists(ref(JOB))).isTrue();
    }

    @Test
    void destroyingRemovesTheRoleInReverseOrderAndCanBeRepeated() {
        apply(BINDING, ROLE);
        Ensurer plan = set.destroy(cluster.api(), List.of(), options);

        assertThat(plan.plan().steps())
                .map(step -> step.target().type().kind())
                .containsExactly("RoleBinding", "Role", "Secret");
        plan.ensure(client);
        plan.ensure(client);
        assertThat(plan.plan().steps()).noneMatch(step -> cluster.exists(step.target()));
    }

    @Test
    void anUnservedApiIsNotAMissingObject() {
        String budget =
                "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {maxUnavailable: 1}}";
        String beta = budget.replace("v1", "v1beta1");
        apply(budget);

        assertThatThrownBy(() -> plan(beta))
                .hasMessage(
                        "f:1: PodDisruptionBudget b: the cluster does not serve PodDisruptionBudget in policy/v1beta1; use policy/v1");
        set.destroy(cluster.api(), parse(beta), options).ensure(client);
        assertThat(cluster.exists(ref(budget))).isFalse();
    }

    @Test
    void waitingForAnAbsentObjectTimesOut() {
        assertThatThrownBy(() ->
                        new Waits(cluster.api(), Duration.ofMillis(200)).untilReady(List.of(ref(MAP)), line -> {}))
                .hasMessage("timed out after 200ms waiting for ConfigMap " + namespace + "/a (it does not exist)");
    }

    @Test
    void aPlanStillWorksAfterItsObjectIsDeleted() {
        apply(MAP);
        Ensurer plan = plan(MAP.replace("one", "two"));
        plan.ensure(client);
        cluster.delete(ref(MAP));
        plan.ensure(client);

        assertThat(live(MAP, "/data/k")).isEqualTo("two");
    }

    @Test
    void anExportedObjectAppliesAndAKeyLeavesASecret() {
        String secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: x, b: z}}";
        apply(secret);
        apply(secret.replace(", b: z", ""));
        ObjectNode exported = cluster.get(ref(secret));
        assertThat(exported.path("data")).hasToString("{\"a\":\"eA==\"}");

        cluster.delete(ref(secret));
        assertThat(apply(exported.toString())).containsExactly("create");
    }

    @Test
    void pruningSparesCopiesOfTheLabelOtherSetsAndNamesakes() {
        String other = MAP.replace("name: a", "name: other");
        String copy = MAP.replace(
                "name: a",
                "name: copy, namespace: " + namespace + ", labels: {" + Members.PART_OF + ": " + set.id() + "}");
        new ApplySet(ResourceType.CONFIG_MAP.named(namespace, "second"))
                .apply(cluster.api(), parse(other), options)
                .ensure(client);
        cluster.apply(copy);
        apply(MAP);
        assertThatThrownBy(() -> apply(MAP, other)).hasMessageContaining("belongs to another set");

        Ensurer pruning = plan(ROLE);
        cluster.delete(ref(MAP));
        cluster.create(ref(MAP).skeleton());
        pruning.ensure(client);

        assertThat(pruning.changes())
                .filteredOn(change -> change.action() == Action.DELETE)
                .hasSize(1);
        assertThat(List.of(MAP, other, copy)).allMatch(document -> cluster.exists(ref(document)));
    }

    @Test
    void aSecretOfTheSameNameIsNotTakenAsTheInventory() {
        cluster.create(ResourceType.SECRET.named(namespace, "set").skeleton());

        assertThatThrownBy(() -> plan(MAP)).hasMessageContaining("is not this set's inventory");
    }

    @Test
    void aDefinitionAndItsObjectsChangeTogetherAndItOutlastsThem() {
        assertThat(apply(WIDGET, WIDGETS)).containsExactly("create", "create (unverified)");
        String wider = WIDGET.replace("size", "width");
        assertThat(apply(wider, WIDGETS.replace("properties: {", "properties: {width: {type: integer}, ")))
                .containsExactly("update", "update (unverified)");

        assertThat(apply(wider)).containsExactly("unchanged", "keep");
        assertThat(apply(MAP)).containsExactly("create", "delete", "delete");
        eventually(() -> assertThat(cluster.exists(ref(WIDGETS))).isFalse());
    }

    @Test
    void aPassThatDiesAfterAnyWriteOrphansNothing() {
        String elsewhere = cluster.createNamespace(namespace + "-b");
        String far = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: far, namespace: " + elsewhere + "}}";
        ObjectRef farRef = cluster.type("v1", "ServiceAccount").named(elsewhere, "far");
        apply(MAP);
        int writes = plan(far, JOB).plan().steps().size();
        assertThat(writes).isEqualTo(5);

        for (int survived = 0; survived < writes; survived++) {
            apply(MAP);
            AtomicInteger left = new AtomicInteger(survived);
            Client dying = new Client(
                    cluster.api(),
                    step -> left.getAndDecrement() > 0
                            ? client.writer().apply(step)
                            : new Outcome(step, Outcome.Result.SKIPPED, Json.object(), null),
                    Duration.ZERO,
                    false,
                    change -> {});
            assertThatThrownBy(() -> plan(far, JOB).ensure(dying)).isInstanceOf(PlanException.class);

            apply(ROLE);
            assertThat(List.of(ref(MAP), ref(JOB), farRef)).noneMatch(cluster::exists);
        }
    }
}
