package dev.plimsoll.placement;

import static dev.plimsoll.placement.Scene.above;
import static dev.plimsoll.placement.Scene.rule;
import static dev.plimsoll.placement.Scene.strategy;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.telemetry.PodEffect;
import dev.plimsoll.testing.TestPod;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacerTest {
    private final Scene scene = new Scene("a", "b");
    private final Policy policy = scene.policy(
            "name: p",
            strategy("dontschedule", above("m", 80)) + "," + strategy("scheduleonmetric", rule("m", "LessThan", 0)));
    private final Forecast forecast = new Forecast(scene::nodes, scene::metric, Duration.ofSeconds(30));

    private Placer placer() {
        return new Placer(pod -> Optional.of(policy), forecast, Clock.fixed(scene.now, ZoneOffset.UTC));
    }

    private PodInfo info(TestPod pod) {
        return PodInfo.of(pod.requests("2", "1Gi")
                .edit(object -> object.withObject("/metadata")
                        .put("creationTimestamp", scene.now.toString())
                        .set("uid", object.at("/metadata/name")))
                .get());
    }

    private double[] expected() {
        return forecast.expected(scene.now).expected("m", 0, 1);
    }

    @Test
    void aBoundPodCountsUntilAReadingShowsIt() {
        scene.read("m", PodEffect.CPU_REQUESTS, "60", "10");
        forecast.podChanged(null, info(pod("x").on("a")), Instant.EPOCH);
        assertThat(expected()).containsExactly(85, 10);
        assertThat(placer().filter(info(pod("y")), Candidates.named(List.of("a"))))
                .containsExactly("p: m > 80");
        assertThat(forecast.measured(scene.now)
                        .holds(policy.strategies().get(0).rules().get(0))
                        .cardinality())
                .isZero();
        scene.now = scene.now.plusSeconds(31);
        assertThat(expected()).containsExactly(85, 10);
        scene.read("m", PodEffect.CPU_REQUESTS, "62", "10");
        assertThat(expected()).containsExactly(62, 10);
    }

    @Test
    void aGuessCountsOnceAndYieldsToTheWatchOrToTime() {
        scene.read("m", PodEffect.each(3), "10", "11");
        placer().prioritize(info(pod("x")), Candidates.named(scene.names()));
        placer().prioritize(info(pod("x")), Candidates.named(scene.names()));
        assertThat(expected()).containsExactly(13, 11);
        PodInfo bound = info(pod("x").on("b"));
        forecast.podChanged(info(pod("x")), bound, Instant.EPOCH);
        placer().filter(info(pod("y")), Candidates.named(List.of("a")));
        assertThat(expected()).containsExactly(13, 14);
        forecast.podChanged(bound, null, Instant.EPOCH);
        scene.now = scene.now.plusSeconds(6);
        assertThat(expected()).containsExactly(10, 11);
    }

    @Test
    void theDefaultPolicySparesWhatRunsTheCluster() {
        PolicyId fallback = new PolicyId("ops", "cool");
        PolicyChoice choice = new PolicyChoice(Optional.of(fallback), "plimsoll-system");
        assertThat(choice.of(info(pod("x")))).contains(fallback);
        assertThat(choice.of(info(pod("x").in("kube-system").label("telemetry-policy", "own"))))
                .contains(new PolicyId("kube-system", "own"));
        assertThat(List.of(
                        pod("x").in("kube-system"), pod("x").in("plimsoll-system"), pod("x").ownedBy("DaemonSet", "d")))
                .allMatch(pod -> choice.of(info(pod)).isEmpty());
    }

    @Test
    void aRejectedPodIsWokenTwiceOnceANodeWouldTakeIt() {
        PodInfo waiting = info(pod("x").edit(object -> object.withArray("/status/conditions")
                .addObject()
                .put("type", "PodScheduled")
                .put("status", "False")
                .put("message", "0/2 nodes are available: 2 p: m > 80.")));
        IntSupplier writes = () -> scene.land(Requeue.plan(
                        Map.of(policy.id(), List.of(waiting)),
                        id -> scene.verdicts(policy).passing(),
                        scene.nodes()))
                .steps()
                .size();
        scene.read("m", "90", "90");
        assertThat(writes.getAsInt()).isZero();
        scene.read("m", "90", "10");
        assertThat(IntStream.generate(writes).limit(4)).containsExactly(1, 1, 0, 0);
    }
}
