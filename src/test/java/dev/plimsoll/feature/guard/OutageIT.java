package dev.plimsoll.feature.guard;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.HttpsCaller;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import dev.plimsoll.testing.TestPod;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** No kubelet runs here, so a pod's status is what the test gives it. Most attempts are dry runs. */
@Tag("slow")
class OutageIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with(Part.CONTROLLER_MANAGER);

    private static final String GUARD = "--features=guard";
    private static final String READY = "{type: Ready, status: 'True'}";
    private static final String UNREADY =
            "{type: Ready, status: 'False', reason: ContainersNotReady}," + " {type: ContainersReady, status: 'False'}";
    /** With a time to come, or the disruption controller would reset it as stale. */
    private static final String CONDEMNED = ", {type: DisruptionTarget, status: 'True', reason: DeletionByTaintManager,"
            + " lastTransitionTime: '2100-01-01T00:00:00Z'}";

    private static final String SYSTEM = "system:serviceaccount:kube-system:";

    @Test
    void withNoReplicaGuardedPodsAreHeldAndNothingElseIs() throws IOException {
        try (StandIn work = StandIn.withJobs(1)) {
            Stream.of("team", "other", "ending").forEach(cluster::createNamespace);
            Stream.of("n", "tainted").forEach(name -> cluster.create(node(name)));
            Replica first = cluster.serve(GUARD);
            String probe = "probe: {port: " + work.port() + ", metric: jobs_in_flight}";
            ObjectRef workers = guard("team", "workers", "selector: {matchLabels: {app: worker}}, " + probe);
            Stream.of(
                            workers,
                            guard("team", "lenient", "selector: {}, onUnknown: Allow, " + probe),
                            guard("team", "shuffle", "probe: {format: Uniffle}"),
                            guard("other", "expressions", probe + """
                                    , selector: {matchExpressions: [{key: a, operator: Exists},
                                    {key: b, operator: DoesNotExist}, {key: c, operator: NotIn, values: [x, '"]] || true']}]}"""),
                            guard("ending", "all", "selector: {}, " + probe),
                            guard(TestCluster.NAMESPACE, "all", "selector: {}, " + probe))
                    .toList()
                    .forEach(guard -> awaitReady(guard, "Guarding"));
            ObjectRef marked = running(worker("marked").label(DrainingMark.LABEL, "false"), READY);
            eventually(() -> assertThat(attempt(cluster.api(), marked.path(), Json.object()))
                    .contains("is busy"));
            eventually(() -> assertThat(info(marked).labels()).containsEntry(DrainingMark.LABEL, "true"));
            String denial = deletion(marked);
            String secretPath = HttpsCaller.registeredPath(cluster, "guard");
            String secret = secretPath.substring(secretPath.lastIndexOf('/') + 1);
            assertThat(first.log() + first.get("/q/metrics").body()).doesNotContain(secret);

            first.stop();
            awaitReady(workers, "PlimsollStopped");
            assertThat(cluster.plimsoll("explain", "node", "n").run().expect(1).stderr())
                    .contains("no replica has renewed the Lease plimsoll-system/plimsoll since 20");

            ObjectRef busy = running(worker("made-in-the-outage"), READY);
            assertHeld(busy);
            assertThat(deletion(busy)).contains("guard-fallback.plimsoll.dev").doesNotContain(secret);
            assertThat(eviction(busy)).contains("Plimsoll did not answer", "skip-guard");
            assertSelectorsAreFollowed();
            assertExemptPodsGo();
            assertClusterComponentsAreNotHeld(busy);

            running(pod("p").in("ending").on("n"), READY);
            cluster.delete(ResourceType.NAMESPACE.named("ending"));
            ObjectRef expelled = running(worker("expelled").on("tainted"), READY);
            ObjectRef tolerant = running(
                    worker("tolerant")
                            .on("tainted")
                            .edit(pod -> pod.withArray("/spec/tolerations")
                                    .addObject()
                                    .put("operator", "Exists")
                                    .put("effect", "NoExecute")
                                    .put("tolerationSeconds", 3600)),
                    READY + CONDEMNED);
            cluster.patch(ResourceType.NODE.named("tainted"), "spec: {taints: [{key: k, effect: NoExecute}]}");
            eventually(() -> {
                assertThat(cluster.pods("ending", "")).allMatch(PodInfo::terminating);
                assertThat(cluster.get(expelled).toString()).contains("DeletionByTaintManager");
            });

            Replica second = cluster.serve(GUARD);
            awaitReady(workers, "Guarding");
            assertThat(deletion(marked)).as("its timers outlive a replica").isEqualTo(denial);
            eventually(() -> assertThat(info(expelled).labels()).containsEntry(DrainingMark.LABEL, "true"));
            assertThat(info(expelled).terminating()).isFalse();
            work.jobs(0);
            eventually(() -> assertThat(cluster.events("expelled")).anyMatch(event -> event.startsWith("DeletedFor")));
            assertThat(info(expelled).terminating()).isTrue();
            assertThat(info(tolerant).terminating()).isFalse();
            second.stop();

            assertEveryWayOutLetsGo(busy, marked);
        }
    }

    private static void assertSelectorsAreFollowed() {
        assertFree(running(pod("under-the-lenient-guard").in("team").on("n"), READY));
        assertFree(running(worker("of-a-namespace-with-other-guards").in("other"), READY));
        TestPod server = pod("server")
                .in("team")
                .on("n")
                .label("uniffle.apache.org/shuffle-server", "true")
                .annotation("uniffle.apache.org/metrics-server-port", "1");
        ObjectRef shuffler = running(server, READY);
        assertFree(shuffler);
        cluster.patch(shuffler, "metadata: {annotations: {uniffle.apache.org/rss-name: demo}}");
        assertHeld(shuffler);

        ObjectRef labelled = running(pod("labelled").in("other").on("n").label("a", ""), READY);
        assertHeld(labelled);
        cluster.patch(labelled, "metadata: {labels: {c: x}}");
        assertFree(labelled);
        cluster.patch(labelled, "metadata: {labels: {c: z}}");
        assertHeld(labelled);
        cluster.patch(labelled, "metadata: {labels: {b: z}}");
        assertFree(labelled);

        ObjectRef neighbour = running(pod("replica").in(TestCluster.NAMESPACE).on("n"), READY);
        assertHeld(neighbour);
        cluster.patch(neighbour, "metadata: {labels: {app.kubernetes.io/name: plimsoll}}");
        assertFree(neighbour);
    }

    private static void assertExemptPodsGo() {
        assertFree(cluster.ref(cluster.create(worker("pending"))));
        assertFree(running(worker("on-a-lost-node"), "{type: Ready, status: 'False'}"));
        ObjectRef crashing = running(worker("crashing"), UNREADY);
        assertHeld(crashing);
        cluster.patchStatus(
                crashing,
                "status: {containerStatuses: [{name: main, image: i, imageID: '', ready: false, restartCount: 1,"
                        + " state: {waiting: {reason: CrashLoopBackOff}}}]}");
        assertFree(crashing);

        ObjectRef skipped = running(worker("skipped").annotation("plimsoll.dev/skip-guard", "true"), READY);
        assertFree(skipped);
        cluster.api().send("DELETE", skipped.path(), Api.JSON, null, Api.TIMEOUT);
        cluster.patch(skipped, "metadata: {annotations: null}");
        assertFree(skipped);
    }

    private static void assertClusterComponentsAreNotHeld(ObjectRef busy) {
        cluster.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: everyone, namespace: team}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: Group, name: 'system:authenticated'}]
                """);
        String manager = "system:kube-controller-manager";
        String collection = ResourceType.POD.path("team") + "?fieldSelector=metadata.name=" + busy.name();
        eventually(() -> assertThat(deletionAs(manager, busy.path())).contains("guard-fallback"));
        assertThat(deletionAs(SYSTEM + "replicaset-controller", busy.path())).contains("guard-fallback");
        assertThat(deletionAs("someone", collection)).contains("guard-fallback");
        assertThat(deletionAs(manager, collection)).isEmpty();
        assertThat(deletionAs(SYSTEM + "namespace-controller", collection)).isEmpty();
        assertThat(deletionAs(SYSTEM + "pod-garbage-collector", busy.path())).isEmpty();
        cluster.kubectl(
                        "delete",
                        "pod",
                        "-n",
                        "team",
                        busy.name(),
                        "--dry-run=server",
                        "--as=system:node:n",
                        "--as-group=system:nodes")
                .ok();

        ObjectRef healthy = running(worker("condemned-on-a-healthy-node"), READY + CONDEMNED);
        assertThat(deletionAs(SYSTEM + "node-controller", healthy.path())).contains("guard-fallback");
        ObjectRef lost = running(worker("condemned-and-unready"), UNREADY + CONDEMNED);
        assertThat(deletionAs(manager, lost.path())).isEmpty();

        ObjectNode force = dryRun().put("gracePeriodSeconds", 0);
        assertThat(attempt(cluster.api(), busy.path(), force)).contains("guard-fallback");
        assertThat(attempt(cluster.api(), running(worker("unready"), UNREADY).path(), force))
                .isEmpty();
    }

    /** Turning the feature off, uninstalling with no replica up, and deleting the manifests. */
    private static void assertEveryWayOutLetsGo(ObjectRef busy, ObjectRef marked) {
        Replica withoutGuard = cluster.serve("--features=placement");
        assertFree(busy);
        withoutGuard.stop();

        holdAgain(busy);
        cluster.plimsoll("uninstall", "--keep-manifests").run().ok();
        assertFree(busy);
        assertThat(info(marked).labels()).containsEntry(DrainingMark.LABEL, "false");
        assertThat(info(marked).annotations()).isEmpty();

        cluster.deleteAll(ResourceType.LEASE, TestCluster.NAMESPACE);
        holdAgain(busy);
        cluster.kubectl("delete", "-f", "kubernetes/base/rbac/guard.yaml", "-f", "kubernetes/base/rbac/admission.yaml")
                .ok();
        assertFree(busy);
    }

    private static void holdAgain(ObjectRef pod) {
        Replica replica = cluster.serve(GUARD);
        awaitReady(DeletionGuard.TYPE.named("team", "workers"), "Guarding");
        replica.kill();
        assertHeld(pod);
    }

    private static ObjectRef guard(String namespace, String name, String spec) {
        return cluster.ref(cluster.apply(
                "{apiVersion: plimsoll.dev/v1alpha1, kind: DeletionGuard, metadata: {name: %s, namespace: %s}, spec: {%s}}"
                        .formatted(name, namespace, spec)));
    }

    private static void awaitReady(ObjectRef guard, String reason) {
        eventually(() -> assertThat(Admin.condition(cluster.get(guard), "Ready")
                        .path("reason")
                        .asText())
                .as(cluster.get(guard).path("status").toString())
                .isEqualTo(reason));
    }

    private static TestPod worker(String name) {
        return pod(name).in("team").on("n").label("app", "worker");
    }

    private static ObjectRef running(TestPod pod, String conditions) {
        ObjectRef ref = cluster.ref(cluster.create(pod));
        cluster.patchStatus(ref, "status: {phase: Running, podIP: 127.0.0.1, conditions: [" + conditions + "]}");
        return ref;
    }

    private static PodInfo info(ObjectRef pod) {
        return PodInfo.of(cluster.get(pod));
    }

    private static void assertHeld(ObjectRef pod) {
        eventually(() -> {
            assertThat(deletion(pod)).as(pod.key()).contains("failed calling webhook");
            assertThat(eviction(pod)).as(pod.key()).contains("Plimsoll did not answer");
        });
    }

    private static void assertFree(ObjectRef pod) {
        eventually(() ->
                assertThat(List.of(deletion(pod), eviction(pod))).as(pod.key()).containsOnly(""));
    }

    private static String deletion(ObjectRef pod) {
        return attempt(cluster.api(), pod.path(), dryRun());
    }

    private static String deletionAs(String user, String path) {
        return attempt(cluster.api().impersonating(user), path, dryRun());
    }

    private static String eviction(ObjectRef pod) {
        return new StepRunner(cluster.api())
                .rehearse(new Step.Evict(pod, info(pod).uid(), ""))
                .problem();
    }

    private static ObjectNode dryRun() {
        ObjectNode options = Json.object();
        options.putArray("dryRun").add("All");
        return options;
    }

    /** The refusal, or empty. */
    private static String attempt(Api api, String path, ObjectNode body) {
        try {
            api.send("DELETE", path, Api.JSON, body, Api.TIMEOUT);
            return "";
        } catch (ApiException refused) {
            return refused.getMessage();
        }
    }
}
