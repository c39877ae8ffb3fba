package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static dev.plimsoll.testing.TestPolicy.above;
import static dev.plimsoll.testing.TestPolicy.policy;
import static dev.plimsoll.testing.TestPolicy.rule;
import static dev.plimsoll.testing.TestPolicy.strategy;
import static dev.plimsoll.testing.TestReadings.names;
import static dev.plimsoll.testing.TestReadings.reading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.PolicyChoice;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.scheduling.Candidates;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.testing.TestPod;
import dev.plimsoll.testing.TestReadings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacerTest {
    private ClusterSnapshot cluster = TestReadings.nodes("a", "b");
    private final PlacementPolicy policy = policy(
            "name: p",
            strategy("dontschedule", above("m", 80)) + "," + strategy("scheduleonmetric", rule("m", "LessThan", 0)));
    private final ReadingsCache cache = new ReadingsCache(() -> cluster.nodes().values(), Duration.ofSeconds(30));

    private final Map<String, PodInfo> stored = new HashMap<>();
    private final List<String> consulted = new ArrayList<>();
    private final ExtenderCalls calls = new ExtenderCalls(
            pod -> stored.containsKey(pod.uid())
                    && stored.get(pod.uid()).nodeName().isEmpty(),
            (pod, certified) -> consulted.add(pod.name() + (certified ? " certified" : "")));
    private final ExtenderCalls.Connection scheduler = new ExtenderCalls.Connection(false);
    private final Candidates both = Candidates.named(names(cluster));

    private Placer placer() {
        return new Placer(
                pod -> Optional.of(policy).filter(any -> pod.namespace().equals("default")),
                () -> cluster,
                cache,
                calls);
    }

    private void watchShows(TestPod pod) {
        PodInfo after = info(pod);
        PodInfo before = stored.put(after.uid(), after);
        cache.podChanged(before, after, Instant.EPOCH);
        calls.podChanged(before, after, cluster.now());
    }

    private double[] expectedOn(ExtenderCalls.Connection connection) {
        return cache.expected(cluster, calls.asked(connection, info(pod("probe")), cluster.now()), List.of())
                .expected("m", 0, 1);
    }

    private static TestPod version(String resourceVersion, TestPod pod) {
        return pod.edit(object -> object.withObject("/metadata").put("resourceVersion", resourceVersion));
    }

    private PodInfo info(TestPod pod) {
        return PodInfo.of(pod.requests("2", "1Gi")
                .edit(object -> object.withObject("/metadata")
                        .put("creationTimestamp", cluster.now().toString())
                        .set("uid", object.at("/metadata/name")))
                .get());
    }

    private double[] expected() {
        return cache.expected(cluster, List.of(), List.of()).expected("m", 0, 1);
    }

    @Test
    void aBoundPodCountsUntilAReadingShowsIt() {
        cluster = reading(cluster, "m", PodEffect.CPU_REQUESTS, "60", "10");
        cache.podChanged(null, info(pod("x").on("a")), Instant.EPOCH);
        assertThat(expected()).containsExactly(85, 10);
        assertThat(placer().filter(scheduler, info(pod("y")), Candidates.named(List.of("a"))))
                .containsExactly("p: m > 80");
        assertThat(cache.measured(cluster)
                        .holds(policy.strategies().get(0).rules().get(0))
                        .cardinality())
                .isZero();
        cluster = cluster.at(cluster.now().plusSeconds(31));
        assertThat(expected()).containsExactly(85, 10);
        cluster = reading(cluster, "m", PodEffect.CPU_REQUESTS, "62", "10");
        assertThat(expected()).containsExactly(62, 10);
    }

    @Test
    void anAssumedPodCountsOnceAndYieldsToTheWatchOrToTime() {
        cluster = reading(cluster, "m", PodEffect.each(3), "10", "11");
        watchShows(pod("x"));
        placer().prioritize(scheduler, info(pod("x")), both);
        placer().prioritize(scheduler, info(pod("x")), both);
        assertThat(expectedOn(scheduler)).containsExactly(13, 11);
        watchShows(pod("x").on("b"));
        placer().filter(scheduler, info(pod("y")), Candidates.named(List.of("a")));
        assertThat(expectedOn(scheduler)).as("a pod ahead of the watch").containsExactly(13, 14);
        cache.podChanged(stored.get("x"), null, Instant.EPOCH);
        cluster = cluster.at(cluster.now().plusSeconds(6));
        assertThat(expectedOn(scheduler)).containsExactly(10, 11);
    }

    @Test
    void aPodThatTheClusterDoesNotHaveIsChargedNowhereUntilItDoes() {
        cluster = reading(cluster, "m", PodEffect.each(3), "10", "11");
        placer().prioritize(scheduler, info(pod("x")), both);
        assertThat(expectedOn(scheduler)).containsExactly(10, 11);
        watchShows(pod("x"));
        assertThat(expectedOn(scheduler)).containsExactly(13, 11);
        assertThat(consulted).isEmpty();
    }

    @Test
    void aTenantThatNamesItsRealPodsMisleadsOnlyItself() {
        cluster = reading(cluster, "m", PodEffect.each(50), "10", "11");
        ExtenderCalls.Connection tenant = new ExtenderCalls.Connection(false);
        watchShows(pod("x"));
        placer().filter(tenant, info(pod("x")), Candidates.named(List.of("a")));
        assertThat(expectedOn(tenant)).containsExactly(60, 11);
        assertThat(expectedOn(scheduler)).containsExactly(10, 11);
        assertThat(expected()).containsExactly(10, 11);
    }

    @Test
    void aSchedulerIsKnownToCallOnceTheVersionThatItAskedAboutIsBound() {
        watchShows(pod("running").on("a"));
        List.of("running", "gated", "late").forEach(name -> placer().filter(scheduler, info(pod(name)), both));
        watchShows(version("2", pod("running").on("a")));
        watchShows(pod("gated"));
        watchShows(version("2", pod("gated")));
        watchShows(version("3", pod("gated").on("a")));
        watchShows(pod("late"));
        cluster = cluster.at(cluster.now().plusSeconds(30));
        watchShows(pod("late").on("a"));
        assertThat(consulted).isEmpty();

        placer().filter(scheduler, info(version("7", pod("x"))), both);
        watchShows(version("7", pod("x")));
        watchShows(version("8", pod("x").on("a")));
        assertThat(consulted).containsExactly("x");
    }

    @Test
    void aCallerWithACertificateIsBelievedAtOnce() {
        cluster = reading(cluster, "m", PodEffect.each(3), "10", "11");
        ExtenderCalls.Connection certified = new ExtenderCalls.Connection(true);
        placer().prioritize(certified, info(pod("x")), both);
        assertThat(consulted).containsExactly("x certified");
        assertThat(expectedOn(certified)).containsExactly(13, 11);
    }

    @Test
    void preemptionIsRefusedWhereTheFilterWouldRejectThePodWithItsVictimsGone() {
        cluster = reading(cluster, "m", PodEffect.CPU_REQUESTS, "60", "90");
        watchShows(pod("new").on("a"));
        PodInfo urgent = info(pod("urgent"));
        assertThat(placer().preempt(scheduler, urgent, both, List.of("old"))).containsExactly("p: m > 80", "p: m > 80");
        assertThat(placer().preempt(scheduler, urgent, both, List.of("new"))).containsExactly(null, "p: m > 80");
    }

    @ParameterizedTest
    @CsvSource({"default,12,1Gi,false", "other,8001m,1Gi,false", "other,1,48Gi,false", "other,8,32Gi,true"})
    void aPodMustFitTheNodesRealSizeWithOrWithoutAPolicy(String namespace, String cpu, String memory, boolean fits) {
        cluster = cluster.with(NodeInfo.of(node("a", "32", "128Gi")
                .annotation("katalyst.kubewharf.io/overcommit_allocatable_cpu", "32")
                .annotation("katalyst.kubewharf.io/overcommit_allocatable_memory", "128Gi")
                .annotation("katalyst.kubewharf.io/original_allocatable_cpu", "8")
                .annotation("katalyst.kubewharf.io/original_allocatable_memory", "32Gi")
                .get()));
        cluster = cluster.with(NodeInfo.of(node("b", "32", "128Gi").get()));
        PodInfo pod = PodInfo.of(pod("x").in(namespace).requests(cpu, memory).get());
        Candidates nodes = Candidates.named(List.of("a", "b", "unknown"));
        assertThat(placer().filter(scheduler, pod, nodes))
                .containsExactly(fits ? null : NodeVerdicts.TOO_SMALL, null, null)
                .isEqualTo(placer().preempt(scheduler, pod, nodes, List.of()));
    }

    private PodInfo pending(String name, String nominated, String message) {
        return info(pod(name)
                .edit(object -> object.withObject("/status")
                        .put("nominatedNodeName", nominated)
                        .putArray("conditions")
                        .addObject()
                        .put("type", "PodScheduled")
                        .put("status", "False")
                        .put("message", message)));
    }

    @Test
    void preemptionIsInVainWhenARejectedNodeIsNominatedAndThenFiltered() {
        cluster = reading(cluster, "m", PodEffect.NONE, "90", "10");
        VainPreemptions vain = new VainPreemptions(
                (pod, node) -> Optional.ofNullable(verdicts(policy).rejection(node)), pod -> Optional.of(policy.id()));
        String filtered = "0/2 nodes are available: 1 p: m > 80, 1 Insufficient cpu.";
        PodInfo nominated = pending("x", "a", "0/2 nodes are available: 2 Insufficient cpu.");
        vain.podChanged(info(pod("on-cool")), pending("on-cool", "b", filtered), cluster.now());
        vain.podChanged(info(pod("x")), nominated, cluster.now());
        assertThat(vain.byPolicy(cluster.now())).isEmpty();

        PodInfo rejected = pending("x", "", filtered);
        vain.podChanged(nominated, rejected, cluster.now());
        assertThat(vain.pods()).containsExactly(rejected);
        assertThat(vain.byPolicy(cluster.now().plusSeconds(3600))).containsOnlyKeys(policy.id());
        vain.podChanged(rejected, null, cluster.now());
        assertThat(vain.byPolicy(cluster.now().plusSeconds(600))).containsOnlyKeys(policy.id());
        assertThat(vain.byPolicy(cluster.now().plusSeconds(601))).isEmpty();
    }

    @Test
    void theDefaultPolicySparesWhatRunsTheCluster() {
        TasPolicyId fallback = new TasPolicyId("ops", "cool");
        PolicyChoice choice = new PolicyChoice(Optional.of(fallback), "plimsoll-system");
        assertThat(choice.of(info(pod("x")))).contains(fallback);
        assertThat(choice.of(info(pod("x").in("kube-system").label("telemetry-policy", "own"))))
                .contains(new TasPolicyId("kube-system", "own"));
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
        IntSupplier writes = () -> {
            Plan plan = Requeue.plan(
                    Map.of(policy.id(), List.of(waiting)),
                    id -> verdicts(policy).passing(),
                    cluster.nodes().values());
            plan.steps()
                    .forEach(step ->
                            cluster = cluster.with(NodeInfo.of(LabelLoop.patched(cluster, (Step.Patch) step))));
            return plan.steps().size();
        };
        cluster = reading(cluster, "m", PodEffect.NONE, "90", "90");
        assertThat(writes.getAsInt()).isZero();
        cluster = reading(cluster, "m", PodEffect.NONE, "90", "10");
        assertThat(IntStream.generate(writes).limit(4)).containsExactly(1, 1, 0, 0);
    }

    private NodeVerdicts verdicts(PlacementPolicy policy) {
        return new NodeVerdicts(policy, Readings.of(cluster));
    }
}
