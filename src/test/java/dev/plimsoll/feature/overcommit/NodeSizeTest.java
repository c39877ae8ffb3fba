package dev.plimsoll.feature.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.decide.overcommit.size.Scale;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Ratios;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSizeTest {
    private final Scene scene = new Scene("8", "16Gi");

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
        scene.ratio("2").settle();
        scene.needed = new Size(0, 20_500_000_000L);
        scene.ratio("1").settle();
        assertThat(scene.node().allocatable()).containsEntry("memory", "20500M");
    }

    @Test
    void theTaintComesBeforeTheFallAndGoesAfterIt() {
        scene.ratio("3").settle();
        scene.needed = new Size(20_000, 0);
        scene.config = null;
        scene.pass();
        assertThat(List.of(scene.cpu(), scene.tainted())).containsExactly("24", true);
        assertThat(scene.settle().cpu()).isEqualTo("20");

        scene.needed = new Size(22_000, 0);
        assertThat(scene.settle().cpu()).as("a pod that ignores the taint").isEqualTo("20");

        scene.needed = Size.ZERO;
        scene.pass();
        assertThat(List.of(scene.cpu(), scene.tainted())).containsExactly("8", true);
        assertThat(scene.settle().tainted()).isFalse();
    }

    @Test
    void aHeartbeatIsStoredOnlyWhenItIsDueOrBringsNews() {
        ObjectNode before = scene.ratio("2").settle().stored;
        scene.now = Scene.START.plusSeconds(299);
        scene.kubeletReports("8", "16Gi");
        assertThat(scene.stored).isEqualTo(before);

        scene.writeStatus(sent -> sent.withArray("/status/images").addObject().put("sizeBytes", 1));
        assertThat(scene.stored.at("/status/images")).hasSize(1);

        scene.now = Scene.START.plusSeconds(300);
        scene.kubeletReports("8", "16Gi");
        assertThat(scene.stored.at("/status/conditions/0/lastHeartbeatTime").asText())
                .isEqualTo(scene.now.toString());
    }

    @Test
    void theWebhookLeavesItsInputsAlone() {
        ObjectNode stored = scene.ratio("2").settle().stored;
        ObjectNode sent = stored.deepCopy();
        SizeField.CPU_ALLOCATABLE.set(sent, "6");
        List<ObjectNode> copies = List.of(stored.deepCopy(), sent.deepCopy());

        JsonNode result = StatusWrite.rewrite(stored, sent, () -> Size.ZERO, scene.now);

        assertThat(result.at("/status/allocatable/cpu").asText()).isEqualTo("12");
        assertThat(List.of(stored, sent)).isEqualTo(copies);
    }

    @Test
    void aFormerSizeIsNotRealUntilItHasExpired() {
        scene.ratio("2").settle().ratio("3").settle();
        scene.sendCpu("16");
        assertThat(scene.cpu()).isEqualTo("24");
        scene.now = scene.now.plus(Duration.ofMinutes(10)).plusSeconds(1);
        scene.sendCpu("16");
        assertThat(scene.cpu()).isEqualTo("48");
    }

    @Test
    void anOlderRecordThatIsPutBackIsUndone() {
        JsonNode older = scene.ratio("2").settle().stored.get("metadata");
        scene.ratio("3").settle();
        scene.edit(node -> node.set("metadata", older));
        assertThat(List.of(scene.settle().cpu(), scene.realCpu())).containsExactly("24", "8");
    }

    @Test
    void itDoesNotCompoundBesideKatalystsWebhook() {
        scene.katalystWebhookUp = true;
        assertThat(scene.ratio("2").settle().cpu()).isEqualTo("16");
        assertThat(scene.node().annotations()).containsEntry(SizeField.CPU_ALLOCATABLE.originalKey(), "8");
    }

    @ParameterizedTest
    @CsvSource({"16, 8", "8, 8", "16, 16"})
    void aNodeThatKatalystLeftIsAdoptedAtItsRealSize(String stored, String recorded) {
        scene.edit(node -> {
            ObjectNode annotations =
                    node.withObject("/metadata/annotations").put(RatioAnnotations.CPU.configured(), "2");
            for (SizeField field : List.of(SizeField.CPU_CAPACITY, SizeField.CPU_ALLOCATABLE)) {
                field.set(node, stored);
                annotations.put(field.originalKey(), recorded).put(field.targetKey(), "16");
            }
        });
        scene.needed = new Size(14_000, 0);
        scene.ratio("1.5").settle();
        assertThat(List.of(scene.realCpu(), scene.cpu())).containsExactly("8", "14");
    }

    @Test
    void theBrakeStopsARiseButNeitherAFallNorARepair() {
        scene.ratio("2").settle();
        scene.brake = List.of("paused by hand");
        assertThat(scene.ratio("3").settle().cpu()).isEqualTo("16");
        scene.edit(node -> SizeField.CPU_ALLOCATABLE.set(node, "8"));
        assertThat(scene.settle().cpu()).isEqualTo("16");
        assertThat(scene.ratio("1.5").settle().cpu()).isEqualTo("12");
    }

    @Test
    void aRestartKeepsADynamicRatioWithoutWriting() {
        scene.ratio("3").settle();
        scene.configure("resourceOvercommitRatio: {cpu: '1.5'}, dynamic: {maxRatio: {cpu: '4'}}")
                .settle();
        scene.restart();
        assertThat(scene.pass()).isFalse();
        assertThat(scene.cpu()).isEqualTo("24");
    }

    @Test
    void aDeadAgentsCapExpiresUnlessTheNodeIsBusy() {
        AgentReport report = new AgentReport(Map.of(ResourceName.CPU, "1.20"), 0, scene.now);
        scene.agent = report;
        assertThat(scene.ratio("2").settle().cpu()).isEqualTo("9600m");

        scene.now = scene.now.plus(Duration.ofHours(1));
        scene.agent = report.unexpired(scene.node(), scene.now, resource -> true);
        assertThat(scene.settle().cpu()).isEqualTo("9600m");
        scene.agent = report.unexpired(scene.node(), scene.now, resource -> false);
        assertThat(scene.settle().cpu()).isEqualTo("16");
    }

    @Test
    void nothingIsInflatedWithoutOutageProtection() {
        scene.policyInForce = false;

        assertThat(scene.ratio("2").settle().cpu()).isEqualTo("8");
        assertThat(scene.decide().cpu().limit()).isEqualTo(RatioLimit.NO_OUTAGE_PROTECTION);
    }

    @Test
    void theWebhookLearnsTheSizeThatTheMutatingPolicyReplaced() {
        scene.ratio("2").settle();
        String key = SizeField.CPU_ALLOCATABLE.reportedKey();

        scene.writeStatus(sent -> sent.withObject("/metadata/annotations").put(key, "7900m"));

        assertThat(List.of(scene.realCpu(), scene.cpu())).containsExactly("7900m", "15800m");
        assertThat(scene.node().annotations()).doesNotContainKey(key);
    }
}
