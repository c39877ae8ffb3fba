package dev.plimsoll.applyset;

import static dev.plimsoll.testing.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.JobHistory;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.TestCluster;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Situations in which an apply must lose nothing, go through, or tell the truth, against a real API server. */
class ApplySafetyIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with(Part.CONTROLLER_MANAGER).bare();

    private static final String MAP = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {k: one}}";
    private static final String ACCOUNT = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}";
    private static final String CLAIM = """
            apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: data}
            spec: {storageClassName: slow, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
            """;
    private static final String DEPLOYMENT = """
            apiVersion: apps/v1
            kind: Deployment
            metadata: {name: web}
            spec:
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec: {containers: [{name: main, image: "web:1", ports: [{containerPort: 80}], env: [{name: A, value: a}]}]}
            """;
    private static final String JOB = """
            apiVersion: batch/v1
            kind: Job
            metadata: {name: job}
            spec:
              ttlSecondsAfterFinished: 0
              backoffLimit: 0
              template: {spec: {restartPolicy: Never, containers: [{name: main, image: one}]}}
            """;
    private static final AtomicInteger NAMESPACES = new AtomicInteger();

    private final String namespace = cluster.createNamespace("case-" + NAMESPACES.incrementAndGet());
    private final ObjectRef inventory = ResourceType.SECRET.named(namespace, "set");
    private final ApplySet set = new ApplySet(inventory);
    private final Client client = Client.direct(cluster.api(), Eventually.LIMIT, change -> {});
    private final Client impatient = Client.direct(cluster.api(), Duration.ofMillis(300), change -> {});
    private ApplyOptions options = ApplyOptions.in(namespace);

    private static List<Manifest> parse(String... documents) {
        return Manifests.parse(String.join("\n---\n", documents), "f");
    }

    private Ensurer plan(String... documents) {
        return set.apply(cluster.api(), parse(documents), options);
    }

    private Ensurer destruction() {
        return set.destroy(cluster.api(), List.of(), options);
    }

    private List<String> apply(String... documents) {
        Ensurer plan = plan(documents);
        plan.ensure(client);
        assertThat(plan(documents).changes())
                .as("a second apply")
                .allMatch(change -> change.action() == Action.UNCHANGED
                        || change.action() == Action.KEEP
                        || change.note().equals("already going"));
        return plan.changes().stream().map(Change::toString).toList();
    }

    private static List<String> fields(Ensurer plan) {
        return plan.changes().stream()
                .flatMap(change -> change.fields().stream())
                .map(field -> field.path() + " " + field.before() + " " + field.after())
                .toList();
    }

    private ObjectRef ref(String document) {
        Manifest manifest = parse(document).get(0);
        return cluster.type(manifest.apiVersion(), manifest.kind()).named(namespace, manifest.name());
    }

    private JsonNode live(String document, String pointer) {
        return cluster.get(ref(document)).at(pointer);
    }

    /** As somebody else. */
    private void create(String document) {
        cluster.create(SetObject.parse(parse(document).get(0), ref(document).type(), namespace)
                .body());
    }

    private void kubectlApply(String... documents) {
        cluster.kubectlCommand("apply", "-n", namespace, "-f", "-")
                .stdin("---\n" + String.join("\n---\n", documents))
                .run()
                .ok();
    }

    private String definition(String... versions) {
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: pools.%1$s.example}
                spec: {group: %1$s.example, scope: Namespaced, names: {kind: Pool, plural: pools}, versions: [%2$s]}
                """.formatted(
                        namespace,
                        Stream.of(versions)
                                .map(name ->
                                        "{name: %s, served: true, storage: %s, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}"
                                                .formatted(name, name.equals(versions[0])))
                                .collect(joining(", ")));
    }

    private String pool(String version, String metadata, String spec) {
        return "{apiVersion: %s.example/%s, kind: Pool, metadata: {%s}, spec: {%s}}"
                .formatted(namespace, version, metadata, spec);
    }

    private static String service(String name, String spec) {
        return "{apiVersion: v1, kind: Service, metadata: {name: " + name + "}, spec: {" + spec + "}}";
    }

    private static String quota(String hard) {
        return "{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {" + hard + "}}}";
    }

    private String deadWebhook(String failurePolicy) {
        return """
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: %1$s}
                webhooks:
                  - name: %1$s.checker.example
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    failurePolicy: %2$s
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    clientConfig: {service: {namespace: %1$s, name: absent}}
                    rules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps, secrets], operations: [CREATE, UPDATE]}]
                """.formatted(namespace, failurePolicy);
    }

    private void awaitRefusal(String document, String words) {
        eventually(() -> assertThat(ApplySet.preview(cluster.api(), parse(document), options)
                        .blocked())
                .anyMatch(change -> change.note().contains(words)));
    }

    @Test
    void aClaimIsRecreatedOnlyByNameAndOnlyIfItsReplacementFitsTheQuota() {
        apply(CLAIM);
        create(quota("requests.storage: 8Gi"));
        eventually(() -> assertThat(
                        live(quota(""), "/status/used/requests.storage").asText())
                .isEqualTo("5Gi"));
        JsonNode uid = live(CLAIM, "/metadata/uid");
        String fast = CLAIM.replace("slow", "fast");
        String consent = "PersistentVolumeClaim/" + namespace + "/data";

        options = options.recreating(true).allowingDataLoss(List.of(consent + "2"));
        assertThatThrownBy(() -> apply(fast)).hasMessageContaining("--allow-data-loss " + consent + " ");
        options = options.allowingDataLoss(List.of(consent));
        assertThatThrownBy(() -> apply(fast.replace("5Gi", "9Gi")))
                .hasMessageContainingAll("nothing was changed", "exceeded quota");
        assertThat(live(CLAIM, "/metadata/uid")).isEqualTo(uid);

        apply(fast.replace("5Gi", "8Gi"));
        assertThat(live(CLAIM, "/spec/storageClassName").asText()).isEqualTo("fast");
    }

    @Test
    void aServiceIsRecreatedOnlyIfItsNewAddressAndPortsAreFreeWhenItsTurnComes() {
        String mine = service("mine", "type: NodePort, clusterIP: 10.96.0.31, ports: [{port: 80, nodePort: 30031}]");
        create(service("theirs", "type: NodePort, clusterIP: 10.96.0.32, ports: [{port: 80, nodePort: 30032}]"));
        apply(mine);
        JsonNode uid = live(mine, "/metadata/uid");
        options = options.recreating(true);

        assertThatThrownBy(() -> apply(mine.replace(".31", ".32")))
                .hasMessageContaining("taken by Service " + namespace + "/theirs");
        assertThatThrownBy(() -> apply(mine.replace(".31", ".33").replace("30031", "30032")))
                .hasMessageContaining("already allocated");
        assertThatThrownBy(() -> apply(mine.replace("10.96.0.31", "192.0.2.1")))
                .hasMessageContaining("nothing was changed");
        Ensurer overtaken = plan(mine.replace(".31", ".33"));
        create(service("late", "clusterIP: 10.96.0.33, ports: [{port: 80}]"));
        assertThatThrownBy(() -> overtaken.ensure(impatient)).hasMessageContaining("/late");
        assertThat(live(mine, "/metadata/uid")).isEqualTo(uid);

        assertThat(apply(mine.replace(".31", ".34"))).singleElement().asString().startsWith("recreate Service");
    }

    @Test
    void aNamespaceOrDefinitionStaysWhileItHoldsOthersObjects() {
        String shared = cluster.createNamespace(namespace + "-shared");
        String space = "{apiVersion: v1, kind: Namespace, metadata: {name: " + shared + "}}";
        apply(space, definition("v1"), DEPLOYMENT.replace("{name: web}", "{name: web, namespace: " + shared + "}"));
        eventually(() -> assertThat(cluster.pods(shared, "")).hasSize(1));
        Ensurer pruning = plan(MAP);
        assertThat(pruning.changes()).noneMatch(change -> change.action() == Action.KEEP);

        ObjectRef theirs = cluster.ref(
                cluster.create(ResourceType.CONFIG_MAP.named(shared, "theirs").skeleton()));
        create(pool("v1", "name: theirs", ""));
        pruning.ensure(client);
        assertThat(apply(MAP))
                .contains(
                        "keep Namespace " + shared + ": it still holds other objects, such as " + theirs,
                        "keep " + ref(definition("v1")) + ": it still holds other objects, such as Pool " + namespace
                                + "/theirs");

        destruction().ensure(client);
        cluster.delete(theirs);
        assertThat(destruction().changes()).map(Change::label).containsExactly("delete", "keep");
    }

    @Test
    void whatHelmArgoOrFluxWouldKeepIsKept() {
        String[] marked = {
            MAP.replace("name: a", "name: helm, annotations: {helm.sh/resource-policy: keep}"),
            MAP.replace(
                    "name: a",
                    "name: argo, annotations: {argocd.argoproj.io/sync-options: 'Replace=true, Prune=false'}"),
            MAP.replace("name: a", "name: flux, labels: {kustomize.toolkit.fluxcd.io/prune: disabled}")
        };
        apply(marked);
        assertThat(apply(ACCOUNT))
                .filteredOn(line -> line.contains("it is marked"))
                .hasSize(3);
        destruction().ensure(client);

        assertThat(marked).allMatch(document -> cluster.exists(ref(document)));
        assertThat(cluster.exists(ref(ACCOUNT))).isFalse();
    }

    @Test
    void anOperatorOutlastsWhatItMustFinalizeAndTheInventoryOutlastsBoth() {
        String pool = pool("v1", "name: main, finalizers: [example.com/clean-up]", "");
        apply(definition("v1"), DEPLOYMENT, pool);

        assertThatThrownBy(() -> destruction().ensure(impatient))
                .hasMessageContainingAll("timed out", "example.com/clean-up");
        assertThat(destruction().changes())
                .map(change -> change.target().type().kind())
                .containsExactly("Pool", "Deployment", "CustomResourceDefinition");

        destruction().ensure(client.awaitingDeletions(false));
        assertThat(destruction().changes()).map(Change::target).contains(ref(pool));

        cluster.patch(ref(pool), "metadata: {finalizers: null}");
        eventually(() -> assertThat(cluster.exists(ResourceType.CRD.named("pools." + namespace + ".example")))
                .isFalse());
        destruction().ensure(client);
        assertThat(cluster.exists(inventory)).isFalse();
    }

    @Test
    void anOperatorAlsoOutlastsWhatItsResourcesOwned() {
        String parent = pool("v1", "name: parent", "");
        apply(definition("v1"), DEPLOYMENT, parent);
        String child = pool(
                "v1",
                "name: child, finalizers: [example.com/clean-up], ownerReferences: [{apiVersion: %s.example/v1, kind: Pool, name: parent, uid: %s}]"
                        .formatted(namespace, live(parent, "/metadata/uid")),
                "");
        create(child);

        assertThatThrownBy(() -> destruction().ensure(impatient))
                .hasMessageContainingAll("timed out", ref(child) + " to go");
        assertThat(cluster.exists(ref(DEPLOYMENT))).isTrue();
    }

    @Test
    void aRenamedServiceGetsItsOldPortAndAddressButNotAtTheRiskOfBoth() {
        String port = service("port", "type: NodePort, ports: [{name: a, port: 80, nodePort: 30041}]");
        String address = service("address", "clusterIP: 10.96.0.41, ports: [{port: 80}]");
        create(service("theirs", "type: NodePort, ports: [{port: 80, nodePort: 30042}]"));
        apply(port, address);
        String renamed = port.replace("name: port", "name: port-2");

        assertThatThrownBy(() -> apply(renamed.replace("}]", "}, {name: b, port: 81, nodePort: 30042}]"), address))
                .hasMessageContainingAll("nothing was changed", "already allocated");
        apply(renamed, address.replace("name: address", "name: address-2"));

        assertThat(cluster.api().list(ref(port).type(), namespace, Members.PART_OF))
                .map(service -> service.at("/metadata/name").asText())
                .containsExactly("address-2", "port-2");
    }

    @Test
    void aRenamedObjectGetsTheQuotaOrTheRoleOfItsOldNameUnlessThatHoldsData() {
        String priority =
                "{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, globalDefault: true, value: 0}";
        apply(priority, DEPLOYMENT, CLAIM);
        create(quota("count/deployments.apps: 1, persistentvolumeclaims: 1"));
        String deployment = DEPLOYMENT.replace("{name: web}", "{name: site}");
        String claim = CLAIM.replace("name: data", "name: files");
        awaitRefusal(deployment, "exceeded quota");
        awaitRefusal(claim, "exceeded quota");

        assertThatThrownBy(() -> apply(priority, DEPLOYMENT, claim)).hasMessageContaining("nothing was changed");
        apply(priority.replace("usual", "normal"), deployment, CLAIM);

        assertThat(List.of(priority, DEPLOYMENT)).noneMatch(old -> cluster.exists(ref(old)));
        cluster.delete(ref(priority.replace("usual", "normal")));
    }

    @Test
    void aSetMayReplaceTheDeadWebhookInItsConfiguration() {
        String two = MAP.replace("one", "two");
        apply(MAP, deadWebhook("Fail"));
        awaitRefusal(two, "failed calling webhook");

        apply(two, deadWebhook("Ignore").replace(".checker.", ".renamed."));
        assertThat(live(MAP, "/data/k").asText()).isEqualTo("two");
    }

    @Test
    void aSetMendsOrDropsItsOwnDeadWebhook() {
        String two = MAP.replace("one", "two");
        apply(MAP, DEPLOYMENT, deadWebhook("Fail"));
        awaitRefusal(two, "failed calling webhook");

        assertThat(apply(MAP, DEPLOYMENT.replace("web:1", "web:2"), deadWebhook("Fail")))
                .map(line -> line.replaceFirst(" .*", ""))
                .containsExactly("unchanged", "update", "unchanged");
        assertThat(plan(two, DEPLOYMENT.replace("web:1", "web:2"), deadWebhook("Fail"))
                        .blocked())
                .as("nothing mends it")
                .hasSize(1);
        assertThat(plan(two, deadWebhook("Ignore")).changes().get(0).label()).isEqualTo("update (unverified)");
        apply(two, deadWebhook("Ignore"));
        assertThat(live(MAP, "/data/k").asText()).isEqualTo("two");

        apply(two, deadWebhook("Fail"));
        awaitRefusal(MAP, "failed calling webhook");
        // A new kind, for which the inventory must get past the webhook too.
        apply(MAP, ACCOUNT);
        assertThat(live(MAP, "/data/k").asText()).isEqualTo("one");
    }

    @Test
    void aWriteWaitsForTheSetsWebhookIfThatGoesDownAfterThePlan() {
        String two = MAP.replace("one", "two");
        options = options.forcing(ApplyOptions.Force.ALWAYS);
        apply(MAP, deadWebhook("Ignore"));
        Ensurer plan = plan(two, deadWebhook("Ignore") + "    timeoutSeconds: 3");
        cluster.apply(deadWebhook("Fail"));
        awaitRefusal(two, "failed calling webhook");

        plan.ensure(client);
        assertThat(live(MAP, "/data/k").asText()).isEqualTo("two");
    }

    @Test
    void aSetLoosensItsOwnQuotaPolicyAndPodSecurityLevel() {
        String level = "{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace
                + ", labels: {pod-security.kubernetes.io/enforce: restricted}}}";
        String policy = """
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: %1$s}
                spec:
                  matchConstraints:
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}]
                  validations: [{expression: "object.metadata.name != 'a'"}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: %1$s}
                spec: {policyName: %1$s, validationActions: [Deny]}
                """.formatted(namespace);
        String pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: main, image: one}]}}";
        apply(level, policy, quota("persistentvolumeclaims: 0"));
        awaitRefusal(MAP, "ValidatingAdmissionPolicy");
        awaitRefusal(CLAIM, "exceeded quota");
        assertThat(plan(level, policy, quota("persistentvolumeclaims: 0"), MAP, CLAIM, pod)
                        .blocked())
                .hasSize(3);

        apply(
                level.replace("restricted", "baseline"),
                policy.replace("'a'", "'b'"),
                quota("persistentvolumeclaims: 1"),
                MAP,
                CLAIM,
                pod);
        assertThat(List.of(MAP, CLAIM, pod)).allMatch(document -> cluster.exists(ref(document)));
    }

    @Test
    void whatBuiltInControllersFillInNeitherBlocksNorIsWiped() {
        String role = """
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: gathered}
                aggregationRule: {clusterRoleSelectors: [{matchLabels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}]}
                rules: []
                """;
        String volume = """
                apiVersion: v1
                kind: PersistentVolume
                metadata: {name: disk}
                spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 5Gi}, hostPath: {path: /data}, claimRef: null}
                """;
        String claim = CLAIM.replace("slow", "local, volumeName: ''");
        String exported =
                DEPLOYMENT.replace("{name: web}", "{name: web, annotations: {deployment.kubernetes.io/revision: '7'}}")
                        + "  replicas: 1";
        String autoscaler = """
                apiVersion: autoscaling/v2
                kind: HorizontalPodAutoscaler
                metadata: {name: web}
                spec: {minReplicas: 2, maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
                """;
        String[] all = {role, volume, claim, exported, autoscaler};
        plan(all).ensure(client);
        eventually(() -> {
            assertThat(live(role, "/rules")).isNotEmpty();
            assertThat(live(claim, "/spec/volumeName").asText()).isEqualTo("disk");
            assertThat(live(exported, "/spec/replicas").asInt()).isEqualTo(2);
        });
        cluster.api()
                .send(
                        "PATCH",
                        ref(exported).path() + "?fieldManager=kube-controller-manager",
                        "application/merge-patch+json",
                        YamlText.parse("metadata: {annotations: {deployment.kubernetes.io/revision: '8'}}", "patch"),
                        Api.TIMEOUT);

        assertThat(plan(all).changes()).map(Change::label).containsOnly("unchanged");
        options = options.forcing(ApplyOptions.Force.ALWAYS);
        assertThat(plan(all).changes()).map(Change::label).containsOnly("unchanged");
    }

    @Test
    void aJobThatRemovedItselfCountsByHowItEnded() {
        String failing = JOB.replace("name: job", "name: failing");
        JobHistory jobs = JobHistory.from(cluster.api(), namespace, parse(JOB));
        apply(JOB, failing);
        eventually(() -> assertThat(cluster.pods(namespace, "")).hasSize(2));
        cluster.pods(namespace, "")
                .forEach(pod -> cluster.patchStatus(
                        ResourceType.POD.named(namespace, pod.name()),
                        "status: {phase: " + (pod.name().startsWith("job") ? "Succeeded" : "Failed") + "}"));
        eventually(() -> assertThat(List.of(JOB, failing)).noneMatch(job -> cluster.exists(ref(job))));

        client.waits().untilReady(List.of(ref(JOB)), jobs, line -> {});
        assertThatThrownBy(() -> client.waits().untilReady(List.of(ref(failing)), jobs, line -> {}))
                .hasMessageContaining("backoff limit");
    }

    @Test
    void fieldsAreTakenOverFromKubectlAndThePlanShowsExactlyWhatGoes() {
        kubectlApply(
                MAP.replace("k: one", "k: zero, debug: 'on'"),
                DEPLOYMENT.replace("value: a}", "value: a}, {name: B, value: b}"));
        cluster.patch(ref(MAP), "data: {theirs: x}");
        String fromField = DEPLOYMENT.replace("value: a", "valueFrom: {fieldRef: {fieldPath: metadata.name}}");
        String env = "spec.template.spec.containers[name=main].env";

        assertThat(fields(plan(MAP, fromField)))
                .filteredOn(field -> !field.startsWith("metadata"))
                .containsExactly(
                        "data.debug \"on\" null",
                        "data.k \"zero\" \"one\"",
                        env + "[name=A].value \"a\" null",
                        env + "[name=A].valueFrom.fieldRef.apiVersion null \"v1\"",
                        env + "[name=A].valueFrom.fieldRef.fieldPath null \"metadata.name\"",
                        env + "[name=B].name \"B\" null",
                        env + "[name=B].value \"b\" null");
        apply(MAP, fromField);
        assertThat(live(MAP, "/data")).hasToString("{\"k\":\"one\",\"theirs\":\"x\"}");
        assertThat(live(DEPLOYMENT, "/spec/template/spec/containers/0/env")).hasSize(1);
    }

    @Test
    void takingOverFromKubectlKeepsWhatTheServerChoseAndAllowsANewStrategy() {
        String service = service("s", "type: NodePort, ports: [{port: 80}]");
        String secret = "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: x, b: z}}";
        String stateful = DEPLOYMENT.replace("Deployment", "StatefulSet");
        String daemons = DEPLOYMENT.replace("Deployment", "DaemonSet");
        String onDelete = "  updateStrategy: {type: OnDelete}";
        kubectlApply(service, secret, CLAIM, JOB, stateful, daemons);
        JsonNode chosen = live(service, "/spec");

        assertThat(apply(service, secret.replace(", b: z", ""), CLAIM, JOB, stateful + onDelete, daemons + onDelete))
                .allMatch(line -> line.startsWith("update "));
        assertThat(live(service, "/spec")).isEqualTo(chosen);
        assertThat(live(secret, "/data")).hasToString("{\"a\":\"eA==\"}");
        assertThat(live(stateful, "/spec/updateStrategy")).hasToString("{\"type\":\"OnDelete\"}");
    }

    @Test
    void theServersWarningsAreKept() {
        cluster.patch(
                ResourceType.NAMESPACE.named(namespace),
                "metadata: {labels: {pod-security.kubernetes.io/warn: restricted}}");

        eventually(() -> assertThat(plan(DEPLOYMENT).changes().get(0).warnings())
                .singleElement()
                .asString()
                .startsWith("would violate PodSecurity \"restricted:latest\""));
    }

    @Test
    void aMoveToANewVersionIsAnUpdateAndWhatLeavesInTheOldOneIsStillPruned() {
        apply(
                definition("v1beta1"),
                pool("v1beta1", "name: main", "size: 9, old: x"),
                pool("v1beta1", "name: leaving", ""));
        String[] next = {
            definition("v1beta1", "v1").replace("v1beta1, served: true", "v1beta1, served: false"),
            pool("v1", "name: main", "size: 1")
        };
        Ensurer plan = plan(next);

        assertThat(plan.changes()).map(Change::label).containsExactly("update", "update (unverified)", "delete");
        assertThat(fields(plan)).contains("spec.size 9 1", "spec.old \"x\" null");
        plan.ensure(client);
        assertThat(cluster.api().list(ref(next[1]).type(), namespace, ""))
                .map(pool -> pool.path("spec").toString())
                .containsExactly("{\"size\":1}");
    }

    @Test
    void aStrategyChangesInPlaceAndAnotherManagersFieldIsNamedAsTheCause() {
        String recreate = DEPLOYMENT + "  strategy: {type: Recreate}";
        options = options.recreating(true);
        apply(DEPLOYMENT);
        JsonNode uid = live(DEPLOYMENT, "/metadata/uid");

        assertThat(fields(plan(recreate))).contains("spec.strategy.rollingUpdate.maxSurge \"25%\" null");
        apply(recreate);
        assertThat(live(DEPLOYMENT, "/spec/strategy")).hasToString("{\"type\":\"Recreate\"}");
        apply(DEPLOYMENT);

        cluster.patch(ref(DEPLOYMENT), "spec: {minReadySeconds: 100, strategy: {rollingUpdate: {maxSurge: 3}}}");
        assertThatThrownBy(() -> apply(DEPLOYMENT + "  progressDeadlineSeconds: 50"))
                .hasMessageContaining("clashes with fields set by");
        assertThatThrownBy(() -> apply(recreate))
                .hasMessageContaining("set spec.strategy.rollingUpdate; --force-conflicts");
        options = options.forcing(ApplyOptions.Force.ALWAYS);
        apply(recreate);
        assertThat(live(DEPLOYMENT, "/metadata/uid")).isEqualTo(uid);
    }

    @Test
    void noRefusalQuotesASecretsMisplacedValue() {
        for (String fields : List.of(
                "type: {password: hunter2}",
                "immutable: hunter2",
                "stringData: {k: v}, metadata: {name: s, finalizers: ['hunter2!']}")) {
            String secret = "{apiVersion: v1, kind: Secret, " + fields
                    + (fields.contains("metadata") ? "}" : ", metadata: {name: s}}");
            assertThatThrownBy(() -> apply(secret))
                    .message()
                    .containsPattern("type|immutable|finalizers")
                    .doesNotContain("hunter2");
        }
    }
}
