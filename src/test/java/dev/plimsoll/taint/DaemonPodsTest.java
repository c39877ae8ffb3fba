package dev.plimsoll.taint;

import static dev.plimsoll.taint.TaintedNodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import java.util.List;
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
        return DaemonSetInfo.of(YamlText.parse("""
                metadata: {namespace: default, name: agent, uid: agent,
                  annotations: {deprecated.daemonset.template.generation: '2'}}
                spec: {template: {spec: {%s}}, %s}
                """.formatted(podSpec, strategy), "DaemonSet"));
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
        return DaemonPods.of(List.of(HOT), List.of(daemonSet("", strategy)), List.of(pods));
    }

    private static List<String> annotated(DaemonPods pods) {
        return pods.annotations().steps().stream()
                .map(step -> step.target().name() + "="
                        + ((Step.Patch) step)
                                .patch()
                                .findPath(DaemonPods.PROTECTED)
                                .asText())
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

        assertThat(DaemonPods.of(nodes, List.of(daemonSet(podSpec, NO_SURGE)), List.of())
                        .needs())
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
        String own = "{key: own, operator: Exists, effect: NoExecute, tolerationSeconds: 5}";
        DaemonPods stuck = compare(NO_SURGE, pod(2, "r2", PINNED + ", tolerations: [" + own + "]", "Pending", ""));
        JsonNode list =
                ((Step.Patch) stuck.tolerations().steps().get(0)).patch().at("/spec/tolerations");
        assertThat(Json.same(list.get(0), YamlText.parse(own, "toleration"))).isTrue();
        assertThat(stuck.needs()).hasSize(1);

        assertThat(compare(NO_SURGE, pod(2, "r2", PINNED + ", tolerations: " + list, "Pending", "")))
                .isEqualTo(new DaemonPods(List.of(), Plan.EMPTY, Plan.EMPTY));
    }

    @Test
    void aPodIsProtectedUntilItsRolloutIsSeenOrItsNodeLosesTheTaint() {
        assertThat(annotated(compare(NO_SURGE, running(2, "")))).containsExactly("agent-2=true");
        assertThat(annotated(compare(NO_SURGE, running(2, PROTECTED)))).isEmpty();
        assertThat(annotated(compare(NO_SURGE, running(1, PROTECTED)))).containsExactly("agent-1=null");
        assertThat(annotated(DaemonPods.of(List.of(), List.of(), List.of(running(2, PROTECTED)))))
                .containsExactly("agent-2=null");
    }

    @Test
    void aSurgeKeepsTheOldPodUntilTheNewOneExists() {
        DaemonPods before = compare(SURGE, running(1, PROTECTED));
        assertThat(before.needs()).extracting(Need::surge).containsExactly(true);
        assertThat(annotated(before)).isEmpty();

        DaemonPods after = compare(SURGE, running(1, PROTECTED), running(2, ""));
        assertThat(after.needs()).isEmpty();
        assertThat(annotated(after)).containsExactly("agent-1=null");
    }

    @Test
    void aPodThatARollbackMadeCurrentAgainNeedsNoSurge() {
        assertThat(compare(SURGE, running(1, PROTECTED), pod(2, "r1", "nodeName: b", "Running", ""))
                        .needs())
                .isEmpty();
    }
}
