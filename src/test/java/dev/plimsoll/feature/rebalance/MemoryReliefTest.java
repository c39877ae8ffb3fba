package dev.plimsoll.feature.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Size;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryReliefTest {
    private static final String GUARANTEED = "status: {qosClass: Guaranteed}";

    private final Scene scene = new Scene();

    @BeforeEach
    void anInflatedNodeAt95Percent() {
        scene.memoryRelief = new MemoryRelief(90, 10);
        scene.effect = PodEffect.MEMORY_REQUESTS;
        scene.inflated("hot", 95, node -> {});
    }

    private void pod(String name, int percent, String patch) {
        scene.pod(name, "100m", patch).uses.put(name, new Size(0, (10L << 30) * percent / 100));
    }

    private boolean tainted() {
        return NodeTaint.LOW_MEMORY.isOn(scene.nodes.get("hot"));
    }

    @Test
    void theNodeIsTaintedFirstAndStaysSoUntilTheReplacementRunsAndThereIsRoom() {
        pod("web-1", 20, "");
        assertThat(scene.passes(1)).isEmpty();
        assertThat(tainted()).isTrue();
        scene.frozen = true;
        assertThat(scene.passes(1, Duration.ofMillis(100))).containsExactly("web-1");

        scene.frozen = false;
        scene.pods.remove("web-1");
        scene.load.put("hot", 75.0);
        scene.passes(2);
        assertThat(tainted()).isTrue();
        scene.replace("web-1", "web-2", "a");
        scene.load.put("hot", 86.0);
        scene.passes(2);
        assertThat(tainted()).isTrue();
        scene.load.put("hot", 85.0);
        scene.passes(1);
        assertThat(tainted()).isFalse();
    }

    @Test
    void aNodeThatIsNotInflatedIsLeftToItsKubelet() {
        scene.node("hot", 99, node -> node);
        pod("web-1", 20, "");
        assertThat(scene.passes(4)).isEmpty();
        assertThat(tainted()).isFalse();
    }

    @Test
    void turningItOffLiftsTheTaint() {
        scene.passes(1);
        assertThat(tainted()).isTrue();
        scene.memoryRelief = new MemoryRelief(0, 10);
        scene.passes(1);
        assertThat(tainted()).isFalse();
    }

    @Test
    void aGuaranteedPodGoesOnlyAfterOthersHaveAndANewReadingStillShowsTheNeed() {
        pod("db-1", 60, GUARANTEED + ", spec: {priority: -1}");
        pod("web-1", 2, "");
        assertThat(scene.passes(4)).containsExactly("web-1");
        scene.replace("web-1", "web-2", "a");
        scene.load.put("hot", 93.0);
        assertThat(scene.passes(2)).containsExactly("db-1");
    }

    @Test
    void itNeverStartsWithAGuaranteedPod() {
        pod("db-1", 60, GUARANTEED);
        pod("web-1", 20, "");
        scene.denied.add("web-1");
        assertThat(scene.passes(4)).isEmpty();
        assertThat(scene.reason("db-1")).isEqualTo(EvictionReason.GUARANTEED);
        assertThat(scene.status().nodes().get(0).cause()).contains("default/db-1", "Guaranteed");
    }

    @Test
    void theRulesOfEveryEvictionHold() {
        pod("job-1", 20, "spec: {restartPolicy: Never}");
        pod("anywhere-1", 20, "spec: {tolerations: [{operator: Exists}]}");
        pod("web-1", 10, "");
        scene.braked = true;
        assertThat(scene.passes(3)).isEmpty();
        scene.braked = false;
        scene.memoryRelief = new MemoryRelief(90, 0);
        assertThat(scene.passes(3)).isEmpty();
        assertThat(Stream.of("job-1", "anywhere-1", "web-1").map(scene::reason))
                .containsExactly(EvictionReason.JOB, EvictionReason.WOULD_RETURN, EvictionReason.RATE_LIMITED);
        scene.memoryRelief = new MemoryRelief(90, 1);
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void aReadingThatWasOldWhenFirstSeenEvictsNothing() {
        pod("web-1", 20, "");
        scene.frozen = true;
        scene.now = scene.now.plusSeconds(120);
        assertThat(scene.passes(3, Duration.ofSeconds(1))).isEmpty();
    }
}
