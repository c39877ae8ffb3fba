package dev.plimsoll.decide.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.Action;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoExecuteDeciderTest {
    private static final Instant ADDED = Instant.parse("2030-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                                                        | -9 | 0     | true
            [{key: k, value: v}]                                      | -9 | 99999 | false
            [{operator: Exists}]                                      | -9 | 99999 | false
            [{key: k, value: other}]                                  | -9 | 0     | true
            [{key: k, operator: Exists, effect: NoSchedule}]          | -9 | 0     | true
            [{key: k, operator: Exists, tolerationSeconds: 60}]       | -9 | 59    | false
            [{key: k, operator: Exists, tolerationSeconds: 60}]       | -9 | 60    | true
            [{key: k, operator: Exists, tolerationSeconds: 60}]       | 30 | 89    | false
            [{operator: Exists}, {key: k, value: v, tolerationSeconds: 0}] | -9 | 60 | false
            [{operator: Exists, tolerationSeconds: 9223372036854775807}]   | -9 | 60 | false
            """)
    void aPodGoesOnceItHasOutstayedItsToleration(String tolerations, int boundAt, int now, boolean expelled) {
        PodSpec spec = Json.bind(YamlText.parse("tolerations: " + tolerations, "the test"), PodSpec.class, "spec");
        NoExecuteTaint taint = new NoExecuteTaint(new Taint("NoExecute", "k", null, "v"), ADDED);
        assertThat(taint.expels(spec.getTolerations(), ADDED.plusSeconds(boundAt), ADDED.plusSeconds(now)))
                .isEqualTo(expelled);
    }

    @Test
    void onlyAGuardedPodIsDeletedAndAnUndatedTaintCountsFromWhenItWasFirstSeen() {
        ObjectNode tainted = TestNode.node("n").taint("k", "NoExecute").get();
        PodInfo guarded = tolerantForAMinute(TestPod.pod("guarded"));
        ClusterSnapshot cluster = ClusterSnapshot.empty(ADDED)
                .with(NodeInfo.of(tainted))
                .with(guarded)
                .with(tolerantForAMinute(TestPod.pod("unguarded").in("other")));
        GuardIndex guards = GuardIndex.of(List.of(GuardFixtures.stored("default", "g", GuardFixtures.PROBE)), "system");
        NoExecuteDecider decider = new NoExecuteDecider();

        var first = decider.decide(cluster, guards, Map.of());
        ClusterSnapshot later = cluster.at(ADDED.plusSeconds(60));

        assertThat(first.actions()).isEmpty();
        assertThat(decider.decide(later, guards, Map.of()).actions()).isEmpty();
        assertThat(decider.decide(later, guards, first.state()).actions())
                .extracting(Action::target)
                .containsExactly(guarded.ref());
        assertThat(decider.decide(later.whenCurrent(false, true), guards, first.state())
                        .actions())
                .isEmpty();
        ClusterSnapshot lifted = later.with(NodeInfo.of(TestNode.node("n").get()));
        assertThat(NoExecuteDecider.deletion(lifted, guarded, first.state())).isEmpty();
    }

    private static PodInfo tolerantForAMinute(TestPod pod) {
        ObjectNode json = pod.on("n").get();
        json.withArray("/spec/tolerations")
                .addObject()
                .put("operator", "Exists")
                .put("tolerationSeconds", 60);
        return PodInfo.of(json);
    }
}
