package dev.plimsoll.taint;

import static dev.plimsoll.taint.TaintedNodes.node;
import static dev.plimsoll.taint.TaintedNodes.spelled;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import org.junit.jupiter.api.Test;

class NodeTaintTest {
    private static final String HOT = "status-taint.cluster-autoscaler.kubernetes.io/plimsoll-hot";
    private static final String OVER_TARGET = "status-taint.cluster-autoscaler.kubernetes.io/plimsoll-over-target";
    private static final String SUBSTITUTE = "node.kubernetes.io/unschedulable=plimsoll:NoSchedule";

    @Test
    void storedKeysCountAsTheTaintAndAreReplacedByAnyPatch() {
        NodeInfo node = node("plimsoll.dev/hot:NoSchedule", "gpu=a:NoExecute", "plimsoll.dev/over-target:NoSchedule");

        assertThat(NodeTaint.on(node)).containsExactly(NodeTaint.HOT, NodeTaint.OVER_TARGET);
        assertThat(NodeTaint.HOT.isAsWanted(node, true)).isFalse();
        assertThat(NodeTaint.HOT.isAsWanted(node, false)).isFalse();
        assertThat(spelled(NodeTaint.HOT.taintsFor(node, true)))
                .containsExactly("gpu=a:NoExecute", HOT + ":NoSchedule", OVER_TARGET + ":NoSchedule");
        assertThat(spelled(NodeTaint.HOT.taintsFor(node, false)))
                .containsExactly("gpu=a:NoExecute", OVER_TARGET + ":NoSchedule");
    }

    @Test
    void aNodeThatIsOpenToDaemonSetsLooksNoDifferentToAFeature() {
        NodeInfo node = node(HOT + ":PreferNoSchedule", SUBSTITUTE);

        assertThat(NodeTaint.HOT.isAsWanted(node, true)).isTrue();
        assertThat(spelled(NodeTaint.OVER_TARGET.taintsFor(node, true)))
                .containsExactly(HOT + ":PreferNoSchedule", OVER_TARGET + ":PreferNoSchedule", SUBSTITUTE);
        assertThat(NodeTaint.HOT.taintsFor(node, false)).isEmpty();
    }

    @Test
    void aCordonsTaintIsNeitherDoubledNorRemoved() {
        String cordon = "node.kubernetes.io/unschedulable:NoSchedule";
        NodeInfo node = node(cordon, HOT + ":PreferNoSchedule");

        assertThat(spelled(NodeTaint.HOT.taintsFor(node, true))).containsExactly(cordon, HOT + ":PreferNoSchedule");
        assertThat(spelled(NodeTaint.HOT.taintsFor(node, false))).containsExactly(cordon);
    }
}
