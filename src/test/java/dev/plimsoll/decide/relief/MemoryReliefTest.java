package dev.plimsoll.decide.relief;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Size;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryReliefTest {
    private static final String GUARANTEED = "status: {qosClass: Guaranteed}";

    private final ReliefLoop loop = new ReliefLoop();

    @BeforeEach
    void anInflatedNodeAt95Percent() {
        loop.memoryRelief = new MemoryRelief(90, 10);
        loop.effect = PodEffect.MEMORY_REQUESTS;
        loop.inflated("hot", 95, false);
    }

    private void pod(String name, int percent, String patch) {
        loop.pod(name, "100m", patch).uses(name, new Size(0, (10L << 30) * percent / 100));
    }

    private boolean tainted() {
        return NodeTaint.LOW_MEMORY.isOn(loop.cluster.nodes().get("hot"));
    }

    @Test
    void theNodeIsTaintedFirstAndStaysSoUntilTheReplacementRunsAndThereIsRoom() {
        pod("web-1", 20, "");
        assertThat(loop.passes(1)).isEmpty();
        assertThat(tainted()).isTrue();
        loop.frozen = true;
        assertThat(loop.passes(1, Duration.ofMillis(100))).containsExactly("web-1");

        loop.frozen = false;
        loop.delete("web-1");
        loop.load.put("hot", 75.0);
        loop.passes(2);
        assertThat(tainted()).isTrue();
        loop.replace("web-1", "web-2", "a");
        loop.load.put("hot", 86.0);
        loop.passes(2);
        assertThat(tainted()).isTrue();
        loop.load.put("hot", 85.0);
        loop.passes(1);
        assertThat(tainted()).isFalse();
    }

    @Test
    void aNodeThatIsNotInflatedIsLeftToItsKubelet() {
        loop.node("hot", 99, node -> node);
        pod("web-1", 20, "");
        assertThat(loop.passes(4)).isEmpty();
        assertThat(tainted()).isFalse();
    }

    @Test
    void turningItOffLiftsTheTaint() {
        loop.passes(1);
        assertThat(tainted()).isTrue();
        loop.memoryRelief = new MemoryRelief(0, 10);
        loop.passes(1);
        assertThat(tainted()).isFalse();
    }

    @Test
    void aGuaranteedPodGoesOnlyAfterOthersHaveAndANewReadingStillShowsTheNeed() {
        pod("db-1", 60, GUARANTEED + ", spec: {priority: -1}");
        pod("web-1", 2, "");
        assertThat(loop.passes(4)).containsExactly("web-1");
        loop.replace("web-1", "web-2", "a");
        loop.load.put("hot", 93.0);
        assertThat(loop.passes(2)).containsExactly("db-1");
    }

    @Test
    void itNeverStartsWithAGuaranteedPod() {
        pod("db-1", 60, GUARANTEED);
        pod("web-1", 20, "");
        loop.denied.add("web-1");
        assertThat(loop.passes(4)).isEmpty();
        assertThat(loop.reason("db-1")).isEqualTo(EvictionReason.GUARANTEED);
        assertThat(loop.report().nodes().get(0).cause()).contains("default/db-1", "Guaranteed");
    }

    @Test
    void theRulesOfEveryEvictionHold() {
        pod("job-1", 20, "spec: {restartPolicy: Never}");
        pod("anywhere-1", 20, "spec: {tolerations: [{operator: Exists}]}");
        pod("web-1", 10, "");
        loop.braked = true;
        assertThat(loop.passes(3)).isEmpty();
        loop.braked = false;
        loop.memoryRelief = new MemoryRelief(90, 0);
        assertThat(loop.passes(3)).isEmpty();
        assertThat(Stream.of("job-1", "anywhere-1", "web-1").map(loop::reason))
                .containsExactly(EvictionReason.JOB, EvictionReason.WOULD_RETURN, EvictionReason.RATE_LIMITED);
        loop.memoryRelief = new MemoryRelief(90, 1);
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    @Test
    void aReadingThatWasOldWhenFirstSeenEvictsNothing() {
        pod("web-1", 20, "");
        loop.frozen = true;
        loop.skip(Duration.ofMinutes(2));
        assertThat(loop.passes(3, Duration.ofSeconds(1))).isEmpty();
    }
}
