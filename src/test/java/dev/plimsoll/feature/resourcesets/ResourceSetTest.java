package dev.plimsoll.feature.resourcesets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.feature.evaluation.ClassifierMatch;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Finalizers;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceSetTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    private static ObjectNode set(String metadata, String resources) {
        return (ObjectNode) YamlText.parse(
                "{metadata: {name: s, namespace: team, uid: u, resourceVersion: '7', generation: 2, " + metadata
                        + "}, spec: {serviceAccountName: deployer, resources: [" + resources + "]}}",
                "the set");
    }

    private static SetContents contents(String resources) {
        return new SetContents(null, SetContents.parse(set("", resources)));
    }

    private static Step.Patch only(Plan plan) {
        assertThat(plan.steps()).hasSize(1);
        Step.Patch patch = (Step.Patch) plan.steps().get(0);
        assertThat(patch.precondition()).isEqualTo(new Precondition("u", "7"));
        return patch;
    }

    @ParameterizedTest
    @CsvSource({
        "false, , PRESENT",
        "false, YES, PRESENT",
        "false, NO, ABSENT",
        "false, UNKNOWN, UNTOUCHED",
        "true, , ABSENT",
        "true, YES, ABSENT",
        "true, UNKNOWN, ABSENT"
    })
    void onlyADeletionOrAClearNoRemovesObjects(
            boolean deleting, ClassifierMatch.@Nullable Answer answer, DesiredState.Goal goal) {
        assertThat(DesiredState.of(
                                deleting, Optional.ofNullable(answer).map(known -> new ClassifierMatch(known, "why")))
                        .goal())
                .isEqualTo(goal);
    }

    @Test
    void othersFinalizersAreKept() {
        ObjectNode free = set("finalizers: [theirs]", "");
        ObjectNode finalized = set("finalizers: [plimsoll.dev/resource-set, theirs]", "");

        assertThat(finalizerPatch(free, true).at("/metadata/finalizers"))
                .hasToString("[\"theirs\",\"plimsoll.dev/resource-set\"]");
        assertThat(finalizerPatch(finalized, false).at("/metadata/finalizers")).hasToString("[\"theirs\"]");
        assertThat(List.of(finalizerPatch(free, false), finalizerPatch(finalized, true)))
                .allMatch(ObjectNode::isEmpty);
        assertThat(ResourceSetUninstaller.release(free).steps()).isEmpty();
    }

    @Test
    void aReleasedSetStaysAMemberOfTheSetThatAppliedIt() {
        ObjectNode set = set(
                "finalizers: [plimsoll.dev/resource-set], labels: {applyset.kubernetes.io/id: a, applyset.kubernetes.io/part-of: b, team: red}",
                "");

        assertThat(only(ResourceSetUninstaller.release(set)).patch())
                .hasToString("{\"metadata\":{\"finalizers\":[],\"labels\":{\"applyset.kubernetes.io/id\":null}}}");
    }

    @Test
    void theStatusIsReadBackAsWrittenAndNotWrittenTwice() {
        List<ObjectRef> members = List.of(
                new ResourceType("apps", "v1", "Deployment", "deployments", true).named("other", "web"),
                ResourceType.NAMESPACE.named("other"));
        ObjectNode set = set("", "");

        set.set(
                "status",
                new SetStatus("True", "Applied", "", members)
                        .update(SetContents.parse(set), NOW)
                        .changes());

        assertThat(SetStatus.membersOf(SetContents.parse(set))).isEqualTo(members);
        assertThat(set.at("/status/count").asInt()).isEqualTo(2);
        assertThat(new SetStatus("True", "Applied", "", List.of(members.get(1), members.get(0)))
                        .update(SetContents.parse(set), NOW.plusSeconds(60))
                        .changes())
                .isEmpty();
    }

    @Test
    void aSetOfTooManyObjectsIsRefusedAlsoWhenAListHidesThem() {
        String maps = "{apiVersion: v1, kind: ConfigMap},".repeat(1000);

        assertThat(contents(maps).manifests()).hasSize(1000);
        assertThatThrownBy(contents("{apiVersion: v1, kind: Secret}, {kind: List, items: [" + maps + "]}")::manifests)
                .hasMessageContaining("at most 1000 objects");
    }

    @Test
    void listsAreUnwrappedAndABadObjectIsNamedByItsPlace() {
        String map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";

        assertThat(contents("{kind: List, items: [" + map + "]}").manifests())
                .map(Manifest::name)
                .containsExactly("a");
        assertThatThrownBy(contents(map + ", {kind: Secret}")::manifests)
                .hasMessageStartingWith("spec.resources[1]: apiVersion is missing");
    }

    private static ObjectNode finalizerPatch(JsonNode set, boolean wanted) {
        return Finalizers.of(ResourceSet.TYPE, set).patch(SetReconciler.FINALIZER, wanted);
    }
}
