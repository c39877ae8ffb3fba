package dev.plimsoll.taint;

import static dev.plimsoll.decide.taint.TaintedNodes.node;
import static dev.plimsoll.decide.taint.TaintedNodes.spelled;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.decide.ChangeDaemonPod;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.TestPod;
import org.junit.jupiter.api.Test;

class TaintPatchTest {
    private static final String HOT = "status-taint.cluster-autoscaler.kubernetes.io/plimsoll-hot";
    private static final String OVER_TARGET = "status-taint.cluster-autoscaler.kubernetes.io/plimsoll-over-target";
    private static final String SUBSTITUTE = "node.kubernetes.io/unschedulable=plimsoll:NoSchedule";

    @Test
    void storedKeysCountAsTheTaintAndAreReplacedByAnyPatch() {
        NodeInfo node = node("plimsoll.dev/hot:NoSchedule", "gpu=a:NoExecute", "plimsoll.dev/over-target:NoSchedule");

        assertThat(NodeTaint.on(node)).containsExactly(NodeTaint.HOT, NodeTaint.OVER_TARGET);
        assertThat(NodeTaint.HOT.isAsWanted(node, true)).isFalse();
        assertThat(NodeTaint.HOT.isAsWanted(node, false)).isFalse();
        assertThat(spelled(written(node, NodeTaint.HOT, true)))
                .containsExactly("gpu=a:NoExecute", HOT + ":NoSchedule", OVER_TARGET + ":NoSchedule");
        assertThat(spelled(written(node, NodeTaint.HOT, false)))
                .containsExactly("gpu=a:NoExecute", OVER_TARGET + ":NoSchedule");
    }

    @Test
    void aNodeThatIsOpenToDaemonSetsLooksNoDifferentToAFeature() {
        NodeInfo node = node(HOT + ":PreferNoSchedule", SUBSTITUTE);

        assertThat(NodeTaint.HOT.isAsWanted(node, true)).isTrue();
        assertThat(spelled(written(node, NodeTaint.OVER_TARGET, true)))
                .containsExactly(HOT + ":PreferNoSchedule", OVER_TARGET + ":PreferNoSchedule", SUBSTITUTE);
        assertThat(written(node, NodeTaint.HOT, false)).isEmpty();
    }

    @Test
    void aCordonsTaintIsNeitherDoubledNorRemoved() {
        String cordon = "node.kubernetes.io/unschedulable:NoSchedule";
        NodeInfo node = node(cordon, HOT + ":PreferNoSchedule");

        assertThat(spelled(written(node, NodeTaint.HOT, true))).containsExactly(cordon, HOT + ":PreferNoSchedule");
        assertThat(spelled(written(node, NodeTaint.HOT, false))).containsExactly(cordon);
    }

    @Test
    void aPodKeepsItsOwnTolerations() {
        JsonNode own = YamlText.parse("{key: own, operator: Exists, effect: NoExecute, tolerationSeconds: 5}", "own");
        PodInfo pod = PodInfo.of(TestPod.pod("agent")
                .edit(object -> object.withArray("/spec/tolerations").add(own))
                .get());

        JsonNode written = TaintPatch.of(new ChangeDaemonPod(pod, ChangeDaemonPod.Change.TOLERATE))
                .body()
                .at("/spec/tolerations");

        assertThat(Json.same(written.get(0), own)).isTrue();
        assertThat(written.findValuesAsText("key")).contains(HOT, OVER_TARGET);
    }

    private static JsonNode written(NodeInfo node, NodeTaint taint, boolean present) {
        return TaintPatch.of(new SetTaint(node, taint, present, "")).body().at("/spec/taints");
    }
}
