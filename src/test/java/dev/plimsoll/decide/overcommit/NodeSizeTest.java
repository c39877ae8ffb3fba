package dev.plimsoll.decide.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.decide.overcommit.size.NodeStatusRewrite;
import dev.plimsoll.decide.overcommit.size.Scale;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Ratios;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSizeTest {
    private final DecisionLoop loop = DecisionLoop.ofOneNode("8", "16Gi");

    @ParameterizedTest
    @CsvSource({
        "CPU, 4, 2.5, 0, 10",
        "CPU, 6, 1.15, 0, 6900m",
        "CPU, 8, 1.5, 2000, 11",
        "CPU, 8, 1.5, 9000, 8",
        "CPU, 7900m, 1.5, 0, 11850m",
        "CPU, 200, 5, 0, 1k",
        "MEMORY, 8151352Ki, 2.5, 0, 20378380Ki",
        "MEMORY, 16Gi, 1.5, 0, 24Gi",
        "MEMORY, 1Gi, 1.3, 0, 1395864371",
        "MEMORY, 16384Mi, 1, 0, 16384Mi",
        "MEMORY, 4G, 1.5, 0, 6G"
    })
    void multipliesAsKatalystMeansTo(ResourceName resource, String real, String ratio, long pinned, String target) {
        Scale scale = new Scale(Ratios.parse(ratio).orElseThrow(), pinned, true);
        assertThat(resource.format(scale.target(resource.amount(real)), real)).isEqualTo(target);
    }

    @Test
    void aFloorIsSpeltAsTheApiServerStoresIt() {
        loop.ratio("2").settle();
        loop.requests("n", "0", "20500000000");
        loop.ratio("1").settle();
        assertThat(loop.node().allocatable()).containsEntry("memory", "20500M");
    }

    @Test
    void theTaintComesBeforeTheFallAndGoesAfterIt() {
        loop.ratio("3").settle();
        loop.requests("20");
        loop.deleteConfig();
        loop.pass();
        assertThat(List.of(loop.cpu(), loop.tainted())).containsExactly("24", true);
        assertThat(loop.settle().cpu()).isEqualTo("20");

        loop.requests("22");
        assertThat(loop.settle().cpu()).as("a pod that ignores the taint").isEqualTo("20");

        loop.requests("0");
        loop.pass();
        assertThat(List.of(loop.cpu(), loop.tainted())).containsExactly("8", true);
        assertThat(loop.settle().tainted()).isFalse();
    }

    @Test
    void aHeartbeatIsStoredOnlyWhenItIsDueOrBringsNews() {
        ObjectNode before = loop.ratio("2").settle().stored();
        loop.after(299);
        loop.kubeletReports("8", "16Gi");
        assertThat(loop.stored()).isEqualTo(before);

        loop.writeStatus(sent -> sent.withArray("/status/images").addObject().put("sizeBytes", 1));
        assertThat(loop.stored().at("/status/images")).hasSize(1);

        loop.after(1);
        loop.kubeletReports("8", "16Gi");
        assertThat(loop.stored().at("/status/conditions/0/lastHeartbeatTime").asText())
                .isEqualTo(loop.cluster.now().toString());
    }

    @Test
    void theWebhookLeavesItsInputsAlone() {
        ObjectNode stored = loop.ratio("2").settle().stored();
        ObjectNode sent = stored.deepCopy();
        SizeField.CPU_ALLOCATABLE.set(sent, "6");
        List<ObjectNode> copies = List.of(stored.deepCopy(), sent.deepCopy());

        JsonNode result = NodeStatusRewrite.rewrite(stored, sent, () -> Size.ZERO, loop.cluster.now());

        assertThat(result.at("/status/allocatable/cpu").asText()).isEqualTo("12");
        assertThat(List.of(stored, sent)).isEqualTo(copies);
    }

    @Test
    void aFormerSizeIsNotRealUntilItHasExpired() {
        loop.ratio("2").settle().ratio("3").settle();
        loop.sendCpu("16");
        assertThat(loop.cpu()).isEqualTo("24");
        loop.after(601);
        loop.sendCpu("16");
        assertThat(loop.cpu()).isEqualTo("48");
    }

    @Test
    void anOlderRecordThatIsPutBackIsUndone() {
        JsonNode older = loop.ratio("2").settle().stored().get("metadata");
        loop.ratio("3").settle();
        loop.edit(node -> node.set("metadata", older));
        assertThat(List.of(loop.settle().cpu(), loop.realCpu())).containsExactly("24", "8");
    }

    @Test
    void itDoesNotCompoundBesideKatalystsWebhook() {
        loop.katalystWebhookUp = true;
        assertThat(loop.ratio("2").settle().cpu()).isEqualTo("16");
        assertThat(loop.node().annotations()).containsEntry(SizeField.CPU_ALLOCATABLE.originalKey(), "8");
    }

    @ParameterizedTest
    @CsvSource({"16, 8", "8, 8", "16, 16"})
    void aNodeThatKatalystLeftIsAdoptedAtItsRealSize(String stored, String recorded) {
        loop.edit(node -> {
            ObjectNode annotations =
                    node.withObject("/metadata/annotations").put(RatioAnnotations.CPU.configured(), "2");
            for (SizeField field : List.of(SizeField.CPU_CAPACITY, SizeField.CPU_ALLOCATABLE)) {
                field.set(node, stored);
                annotations.put(field.originalKey(), recorded).put(field.targetKey(), "16");
            }
        });
        loop.requests("14");
        loop.ratio("1.5").settle();
        assertThat(List.of(loop.realCpu(), loop.cpu())).containsExactly("8", "14");
    }

    @Test
    void theBrakeStopsARiseButNeitherAFallNorARepair() {
        loop.ratio("2").settle();
        loop.brake = List.of("paused by hand");
        assertThat(loop.ratio("3").settle().cpu()).isEqualTo("16");
        loop.edit(node -> SizeField.CPU_ALLOCATABLE.set(node, "8"));
        assertThat(loop.settle().cpu()).isEqualTo("16");
        assertThat(loop.ratio("1.5").settle().cpu()).isEqualTo("12");
    }

    @Test
    void aRestartKeepsADynamicRatioWithoutWriting() {
        loop.ratio("3").settle();
        loop.configure("resourceOvercommitRatio: {cpu: '1.5'}, dynamic: {maxRatio: {cpu: '4'}}")
                .settle();
        loop.restart();
        assertThat(loop.pass()).isFalse();
        assertThat(loop.cpu()).isEqualTo("24");
    }

    @Test
    void aDeadAgentsCapExpiresUnlessTheNodeIsBusyOrMayBe() {
        loop.agents = Map.of("n", new AgentReport(Map.of(ResourceName.CPU, "1.20"), 0, DecisionLoop.START));
        assertThat(loop.ratio("2").settle().cpu()).isEqualTo("9600m");

        assertThat(loop.after(3600).settle().cpu()).as("before any reading").isEqualTo("9600m");
        assertThat(loop.last.state().metrics()).containsExactly(Metric.CPU_PERCENT);
        assertThat(loop.reads(70, 5).cpu()).isEqualTo("9600m");
        assertThat(loop.reads(20, 5).cpu()).isEqualTo("16");
    }

    @Test
    void aRecordThatIsLostBeforeAnyPassHasSeenItComesBack() {
        JsonNode bare = loop.stored().get("metadata");
        loop.ratio("2").pass();

        loop.edit(node -> node.set("metadata", bare.deepCopy()));

        assertThat(List.of(loop.settle().cpu(), loop.realCpu())).containsExactly("16", "8");
    }

    @Test
    void aNodeThatMustShrinkIsWrittenBeforeOneThatGains() {
        loop.ratio("3").settle().add("a-new", "8", "16Gi").ratio("2").pass();

        assertThat(loop.last.actions())
                .extracting(action -> action.target().name())
                .containsExactly("n", "a-new");
    }

    @Test
    void aNodeKeepsItsSizeWhileItsPodsAreNotKnown() {
        loop.ratio("2").settle().deleteConfig();
        loop.cluster = loop.cluster.whenCurrent(true, false);

        assertThat(loop.settle().cpu()).isEqualTo("16");
    }

    @Test
    void nothingIsInflatedWithoutOutageProtection() {
        loop.policyInForce = false;

        assertThat(loop.ratio("2").settle().cpu()).isEqualTo("8");
        assertThat(loop.decider("n").decide().cpu().limit()).isEqualTo(RatioLimit.NO_OUTAGE_PROTECTION);
    }

    @Test
    void theWebhookLearnsTheSizeThatTheMutatingPolicyReplaced() {
        loop.ratio("2").settle();
        String key = SizeField.CPU_ALLOCATABLE.reportedKey();

        loop.writeStatus(sent -> sent.withObject("/metadata/annotations").put(key, "7900m"));

        assertThat(List.of(loop.realCpu(), loop.cpu())).containsExactly("7900m", "15800m");
        assertThat(loop.node().annotations()).doesNotContainKey(key);
    }
}
