package dev.plimsoll.decide.taint;

import static dev.plimsoll.decide.taint.TaintedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DaemonPodsTest {
    private static final String SURGE = "updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 10%}}";
    private static final String NO_SURGE = "updateStrategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 0}}";
    private static final String PROTECTED = "annotations: {plimsoll.dev/on-tainted-node: 'true'}";
    private static final String DELETED = "deletionTimestamp: '2026-01-01T00:00:00Z'";
    private static final String PINNED = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [a]}]}]}}}";
    private static final NodeInfo HOT = node(NodeTaint.HOT.toString());

    private static DaemonSetInfo daemonSet(String podSpec, String strategy) {
        JsonNode object = YamlText.parse("""
                metadata: {namespace: default, name: agent, uid: agent,
                  annotations: {deprecated.daemonset.template.generation: '2'}}
                spec: {template: {spec: {%s}}, %s}
                """.formatted(podSpec, strategy), "DaemonSet");
        return DaemonSetInfo.of(Json.bind(object, DaemonSet.class, "DaemonSet"));
    }

    private static PodInfo pod(int generation, String revision, String spec, String phase, String metadata) {
        return PodInfo.of(YamlText.parse("""
                metadata: {namespace: default, name: agent-%1$d, uid: agent-%1$d,
                  labels: {pod-template-generation: '%1$d', controller-revision-hash: %2$s},
                  ownerReferences: [{kind: DaemonSet, name: agent, uid: agent, controller: true}], %5$s}
                spec: {%3$s}
                status: {phase: %4$s}
                """.formatted(generation, revision, spec, phase, metadata), "Pod"));
    }

    private static PodInfo running(int generation, String metadata) {
        return pod(generation, "r" + generation, "nodeName: a", "Running", metadata);
    }

    private static DaemonPods compare(String strategy, PodInfo... pods) {
        return new DaemonPods(List.of(HOT), List.of(daemonSet("", strategy)), List.of(pods));
    }

    private static List<String> changes(DaemonPods pods) {
        return pods.changes(Set.of()).stream()
                .map(change -> change.target().name() + "=" + change.change())
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | other:PreferNoSchedule                            | hostname: any
            true  | node.kubernetes.io/unschedulable:NoSchedule       | hostname: any
            false | gpu:NoSchedule                                    | hostname: any
            true  | gpu:NoSchedule                                    | tolerations: [{key: gpu, operator: Exists}]
            false | gpu:NoSchedule                                    | tolerations: [{operator: Exists}]
            false | node.kubernetes.io/network-unavailable:NoSchedule | hostNetwork: false
            true  | node.kubernetes.io/network-unavailable:NoSchedule | hostNetwork: true
            false | other:PreferNoSchedule                            | nodeSelector: {pool: gpu}
            false | other:PreferNoSchedule                            | nodeName: b
            true  | other:PreferNoSchedule                            | tolerations: [{key: plimsoll.dev/hot, operator: Exists}]
            """)
    void aNodeIsNeededOnlyByDaemonSetsThatPlimsollAloneKeepsOff(boolean needed, String taint, String podSpec) {
        List<NodeInfo> nodes = List.of(node(NodeTaint.HOT.toString(), taint));

        assertThat(new DaemonPods(nodes, List.of(daemonSet(podSpec, NO_SURGE)), List.of()).needs())
                .hasSize(needed ? 1 : 0);
    }

    @Test
    void aReplacementIsNeededWhenTheControllerWouldMakeIt() {
        assertThat(compare(NO_SURGE, running(2, DELETED)).needs()).isEmpty();
        assertThat(compare(SURGE, running(2, DELETED)).needs()).hasSize(1);
        assertThat(compare(NO_SURGE, pod(2, "r2", "nodeName: a", "Failed", DELETED))
                        .needs())
                .hasSize(1);
    }

    @Test
    void aPendingPodGetsTolerationsAndThenNeedsNoOpening() {
        DaemonPods keptOff = compare(NO_SURGE, pod(2, "r2", PINNED, "Pending", ""));
        assertThat(changes(keptOff)).containsExactly("agent-2=TOLERATE");
        assertThat(keptOff.needs()).hasSize(1);

        String tolerations = ", tolerations: [{key: " + NodeTaint.HOT.key() + ", operator: Exists}]";
        DaemonPods tolerating = compare(NO_SURGE, pod(2, "r2", PINNED + tolerations, "Pending", ""));
        assertThat(changes(tolerating)).isEmpty();
        assertThat(tolerating.needs()).isEmpty();
    }

    @Test
    void aPodIsProtectedUntilItsRolloutIsSeenOrItsNodeLosesTheTaint() {
        assertThat(changes(compare(NO_SURGE, running(2, "")))).containsExactly("agent-2=PROTECT");
        assertThat(changes(compare(NO_SURGE, running(2, PROTECTED)))).isEmpty();
        assertThat(changes(compare(NO_SURGE, running(1, PROTECTED)))).containsExactly("agent-1=UNPROTECT");
        assertThat(changes(new DaemonPods(List.of(), List.of(), List.of(running(2, PROTECTED)))))
                .containsExactly("agent-2=UNPROTECT");
    }

    @Test
    void aSurgeKeepsTheOldPodUntilTheNewOneExists() {
        DaemonPods before = compare(SURGE, running(1, PROTECTED));
        assertThat(before.needs()).extracting(OpeningNeed::cause).containsExactly(OpeningNeed.Cause.SURGE);
        assertThat(changes(before)).isEmpty();

        DaemonPods after = compare(SURGE, running(1, PROTECTED), running(2, ""));
        assertThat(after.needs()).isEmpty();
        assertThat(changes(after)).containsExactly("agent-1=UNPROTECT");
    }

    @Test
    void aPodThatARollbackMadeCurrentAgainNeedsNoSurge() {
        assertThat(compare(SURGE, running(1, PROTECTED), pod(2, "r1", "nodeName: b", "Running", ""))
                        .needs())
                .isEmpty();
    }
}
