package dev.plimsoll.applyset;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.dryrun.FieldDiff;
import dev.plimsoll.applyset.objects.ApplyOrder;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Readiness;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

/** The pure parts of planning. */
class PlanningTest {
    private static ObjectNode tree(String yaml) {
        return Json.tree(new Yaml().load(yaml));
    }

    private static List<String> diff(String before, String after) {
        return FieldDiff.between(tree(before), tree(after)).stream()
                .map(field -> field.path() + " " + field.before() + " " + field.after())
                .toList();
    }

    private static SetObject resource(String groupKind, String name, String body) {
        GroupKind kind = GroupKind.parse(groupKind);
        ResourceType type = kind.equals(GroupKind.of(ResourceType.CRD))
                ? ResourceType.CRD
                : new ResourceType(kind.group(), "v1", kind.kind(), "", false);
        return new SetObject(type.named(name), tree(body));
    }

    @Test
    void aDiffNamesEachField() {
        assertThat(diff(
                        "{a.b/c: 1, args: [x], c: [{name: p, v: 1}, {name: q}], gone: {}}",
                        "{a.b/c: 2, args: [x, z], c: [{name: new}, {name: p, v: 2}, {name: q}]}"))
                .containsExactly(
                        "[\"a.b/c\"] 1 2",
                        "args [\"x\"] [\"x\",\"z\"]",
                        "c[name=p].v 1 2",
                        "c[name=new].name null \"new\"",
                        "gone {} null");
        assertThat(diff("{c: [{name: p}, {name: q}]}", "{c: [{name: q}, {name: p}]}"))
                .containsExactly("c[0].name \"p\" \"q\"", "c[1].name \"q\" \"p\"");
    }

    @Test
    void aScriptAmongArgumentsIsAFieldOfItsOwn() {
        assertThat(diff("{args: [-c, \"a\\nb\"]}", "{args: [-c, \"a\\nc\"]}"))
                .containsExactly("args[1] \"a\\nb\" \"a\\nc\"");
    }

    @Test
    void whatMayNeedAWorkloadGoesBeforeIt() {
        String finalized = "metadata: {finalizers: [example.com/clean-up]}";
        List<SetObject> members = List.of(
                resource("Secret", "plain", "{}"),
                resource("Service", "balanced", finalized),
                resource("PersistentVolumeClaim", "protected", finalized),
                resource("ServiceAccount", "account", finalized),
                resource("Deployment.apps", "operator", "{}"),
                resource("Widget.example.com", "widget", "{}"),
                resource("APIService.apiregistration.k8s.io", "api", "{}"),
                resource("MutatingWebhookConfiguration.admissionregistration.k8s.io", "hook", "{}"));

        assertThat(ApplyOrder.stagesForRemoving(members))
                .map(stage -> stage.stream().map(member -> member.ref().name()).collect(joining(" ")))
                .containsExactly("hook", "widget", "api balanced", "operator", "protected", "plain", "account");
    }

    @Test
    void aDiffMasksSecretsWhereverTheyAre() {
        String secret = """
                {kind: Secret, data: {k: hunter2}, stringData: {l: hunter2},
                 metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: hunter2}}}""";

        assertThat(diff(secret, secret.replace("hunter2", "hunter3")))
                .hasSize(3)
                .noneMatch(line -> line.contains("hunter"));
        assertThat(diff("{resources: 1}", "{resources: [" + secret + "]}")).noneMatch(line -> line.contains("hunter"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{kind: Secret, metadata: {name: a}, stringdata: {password: hunter2}}",
                "{kind: Secret, metadata: {name: a}, stringData: null, password: hunter2}",
                "{kind: Secret, metadata: {name: a, stringData: {password: hunter2}}}",
                "{resources: [{kind: SecretList, items: [{metadata: {name: a}, data: {password: hunter2}}]}]}"
            })
    void aDiffMasksValuesInUnusualPlaces(String manifest) {
        assertThat(diff("{}", manifest))
                .anyMatch(line -> line.endsWith("password null \"(hidden)\""))
                .noneMatch(line -> line.contains("hunter2"));
    }

    @Test
    void aDiffShowsWhatIsNotSecretAboutASecret() {
        assertThat(diff("{}", "{kind: Secret, metadata: {name: a}, type: Opaque, immutable: true}"))
                .hasSize(4)
                .noneMatch(line -> line.contains("hidden"));
        assertThat(diff("{ref: {kind: Secret, name: a}}", "{ref: {kind: Secret, name: b}}"))
                .containsExactly("ref.name \"a\" \"b\"");
    }

    @Property(seed = "3", tries = 500, edgeCases = EdgeCasesMode.NONE)
    void aDiffIsEmptyExactlyWhenNothingDiffers(@ForAll("trees") Object before, @ForAll("trees") Object after) {
        assertThat(FieldDiff.between(Json.MAPPER.valueToTree(before), Json.MAPPER.valueToTree(after))
                        .isEmpty())
                .isEqualTo(before.equals(after));
    }

    @Provide
    Arbitrary<Object> trees() {
        return Arbitraries.recursive(
                () -> Arbitraries.<Object>of(1, "a", "b"),
                inner -> Arbitraries.<Object>oneOf(
                        inner.list().ofMaxSize(2),
                        Arbitraries.maps(Arbitraries.of("name", "v"), inner).ofMaxSize(2)),
                0,
                3);
    }

    @Test
    void definitionsComeFirstAndGoLast() {
        String admission = ".admissionregistration.k8s.io";
        List<SetObject> written = List.of(
                resource("ValidatingWebhookConfiguration" + admission, "hook", "{}"),
                resource("Widget.example.com", "widget", "{}"),
                resource("Deployment.apps", "web", "{}"),
                resource("Namespace", "ns", "{}"),
                resource("CustomResourceDefinition.apiextensions.k8s.io", "crd", "spec: {group: example.com}"),
                resource(
                        "ValidatingAdmissionPolicy" + admission,
                        "gate",
                        "spec: {matchConstraints: {resourceRules: [{apiGroups: [example.com]}]}}"),
                resource("ValidatingAdmissionPolicyBinding" + admission, "bind", "spec: {policyName: gate}"));

        assertThat(ApplyOrder.forApplying(written))
                .map(resource -> resource.ref().name())
                .containsExactly("gate", "bind", "crd", "ns", "web", "widget", "hook");
        assertThat(ApplyOrder.stagesForRemoving(written).stream().flatMap(List::stream))
                .map(resource -> resource.ref().name())
                .containsExactly("hook", "widget", "web", "ns", "crd", "bind", "gate");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Deployment.apps | observedGeneration: 1, replicas: 2, updatedReplicas: 2, availableReplicas: 2 | WAITING
            Deployment.apps | observedGeneration: 2, replicas: 3, updatedReplicas: 1, availableReplicas: 2 | WAITING
            Deployment.apps | observedGeneration: 2, replicas: 3, updatedReplicas: 2, availableReplicas: 2 | WAITING
            Deployment.apps | observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 1 | WAITING
            Deployment.apps | observedGeneration: 2, replicas: 2, updatedReplicas: 2, availableReplicas: 2 | READY
            Deployment.apps | observedGeneration: 2, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}] | FAILED
            StatefulSet.apps | observedGeneration: 2, replicas: 2, updatedReplicas: 1, readyReplicas: 2 | WAITING
            StatefulSet.apps | observedGeneration: 2, replicas: 2, updatedReplicas: 2, readyReplicas: 2 | READY
            DaemonSet.apps | observedGeneration: 2, desiredNumberScheduled: 3, updatedNumberScheduled: 2, numberAvailable: 3 | WAITING
            DaemonSet.apps | observedGeneration: 2, desiredNumberScheduled: 3, updatedNumberScheduled: 3, numberAvailable: 3 | READY
            Job.batch | succeeded: 1 | WAITING
            Job.batch | conditions: [{type: Complete, status: "True"}] | READY
            Job.batch | conditions: [{type: Failed, status: "True"}] | FAILED
            Pod | phase: Running | WAITING
            Pod | phase: Failed | FAILED
            """)
    void readinessIsTheWorkloadsOwnStatus(String kind, String status, Readiness.State expected) {
        SetObject workload =
                resource(kind, "w", "{metadata: {generation: 2}, spec: {replicas: 2}, status: {" + status + "}}");

        assertThat(Readiness.of(workload.ref().type(), workload.body()).state()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            metadata: {generateName: a-} | generateName cannot be applied
            metadata: {name: 7} | metadata.name is missing, or is not text
            metadata: {name: ..} | may not be . or ..
            metadata: {name: a, namespace: no} | metadata.namespace is not text
            metadata: {name: a, labels: {v: 1.0}} | metadata.labels.v is not text
            metadata: {name: a}, stringData: {pin: 1234} | stringData.pin is not text
            metadata: {name: a}, stringData: {a: b, pin:1234} | key number 2 of stringData may
            """)
    void aManifestThatCannotWorkIsRefusedWithItsPlace(String fields, String message) {
        Manifest manifest = Manifests.parse("\n{apiVersion: v1, kind: Secret, " + fields + "}", "f")
                .get(0);

        assertThatThrownBy(() -> SetObject.check(manifest))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("f:2: Secret")
                .hasMessageContaining(message);
    }
}
