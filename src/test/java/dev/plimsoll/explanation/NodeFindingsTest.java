package dev.plimsoll.explanation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.explanation.NodeExplanation.LabelOrTaint;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.testing.TestNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NodeFindingsTest {
    private static NodeInfo tainted(NodeTaint taint) {
        ObjectNode node = TestNode.node("a").get();
        node.withArray("/spec/taints").addObject().put("key", taint.key()).put("effect", "NoSchedule");
        return NodeInfo.of(node);
    }

    @ParameterizedTest
    @EnumSource(NodeTaint.class)
    void everyTaintOfPlimsollsIsListedEvenIfNoFeatureGivesAReason(NodeTaint taint) {
        NodeFindings findings = new NodeFindings();
        findings.addOtherTaints(tainted(taint));
        assertThat(findings.marks).containsExactly(new LabelOrTaint(taint.toString(), true, "no longer called for"));
    }

    @Test
    void aTaintWithAReasonIsListedOnce() {
        NodeInfo node = tainted(NodeTaint.HOT);
        NodeFindings findings = new NodeFindings();
        findings.taint(NodeTaint.HOT, node, "cpu > 80");
        findings.taint(NodeTaint.OVER_TARGET, node, "too full");
        findings.addOtherTaints(node);
        assertThat(findings.marks)
                .containsExactly(
                        new LabelOrTaint(NodeTaint.HOT.toString(), true, "cpu > 80"),
                        new LabelOrTaint(NodeTaint.OVER_TARGET.toString(), false, "too full"));
    }
}
