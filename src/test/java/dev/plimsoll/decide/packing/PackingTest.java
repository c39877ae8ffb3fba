package dev.plimsoll.decide.packing;

import static dev.plimsoll.model.ResourceName.CPU;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.RequestNode;
import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.consolidation.DrainBlocker;
import dev.plimsoll.decide.consolidation.DrainBlocker.Limit;
import dev.plimsoll.decide.eviction.EvictionGate;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WorkloadHistory;
import dev.plimsoll.simulate.NodesNeeded;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPod;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Sizing, relief and consolidation on nodes of 8 CPUs and 32Gi. */
class PackingTest {
    private static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");
    private static final long GIB = 1L << 30;

    private ClusterSnapshot cluster = ClusterSnapshot.empty(NOW);
    private PackingConfig config = PackingConfig.defaults(node -> true);
    private PackingState state = PackingState.EMPTY;

    private void nodes(String... names) {
        for (String name : names) {
            cluster = cluster.with(NodeInfo.of(
                    TestNode.node(name).label("kubernetes.io/hostname", name).get()));
        }
    }

    /** A running pod that is one of its workload's, and may move even if it is the only one. */
    private TestPod pod(String name, String node, String cpu) {
        return TestPod.pod(name)
                .on(node)
                .ownedBy("StatefulSet", name.substring(0, name.indexOf('-')))
                .annotation("cluster-autoscaler.kubernetes.io/safe-to-evict", "true")
                .requests(cpu, "4Gi")
                .edit(pod -> pod.set(
                        "status",
                        YamlText.parse("{phase: Running, conditions: [{type: Ready, status: 'True'}]}", "status")));
    }

    private void add(TestPod... pods) {
        for (TestPod pod : pods) {
            cluster = cluster.with(PodInfo.of(pod.edit(object -> object.withObject("/metadata")
                            .put("uid", object.at("/metadata/name").asText()))
                    .get()));
        }
    }

    private void used(String workload, int hours, long cpuMillis, long memoryBytes) {
        Workload id = new Workload("StatefulSet", "default", workload);
        WorkloadHistory history = cluster.history().of(id);
        for (int age = 0; age < hours; age++) {
            history = history.with("main", Week.hourOf(cluster.now()) - age, new Size(cpuMillis, memoryBytes));
        }
        cluster = cluster.with(cluster.history().with(Map.of(id, history)));
    }

    /** Percentages of CPU for the nodes in the order of their names; memory is low. */
    private void readings(double... percents) {
        Map<String, Reading> cpu = new HashMap<>();
        Map<String, Reading> memory = new HashMap<>();
        List<NodeInfo> nodes = config.nodes(cluster);
        for (int i = 0; i < percents.length; i++) {
            cpu.put(nodes.get(i).name(), new Reading(BigDecimal.valueOf(percents[i]), cluster.now(), true));
            memory.put(nodes.get(i).name(), new Reading(BigDecimal.TEN, cluster.now(), true));
        }
        cluster = cluster.with(Metric.of(Metric.CPU_PERCENT, cpu, Duration.ofHours(1), PodEffect.CPU_REQUESTS))
                .with(Metric.of(Metric.MEMORY_PERCENT, memory, Duration.ofHours(1), PodEffect.MEMORY_REQUESTS));
    }

    /** Makes a pass so many minutes later, and carries out its taints and resizes. */
    private Decision<PackingState> pass(int minutes) {
        cluster = cluster.at(cluster.now().plusSeconds(60L * minutes));
        Decision<PackingState> decision = new PackingDecider().decide(cluster, config, state);
        state = decision.state();
        decision.actions(SetTaint.class).forEach(taint -> cluster = cluster.with(taint.applied()));
        decision.actions(ResizePod.class).forEach(resize -> cluster = cluster.with(resize.applied()));
        return decision;
    }

    private static List<String> evicted(Decision<PackingState> decision) {
        return decision.actions(Evict.class).stream()
                .map(eviction -> eviction.pod().name())
                .toList();
    }

    private Size requests(String pod) {
        return cluster.pods().get("default/" + pod).requests();
    }

    private List<String> tainted(NodeTaint taint) {
        return config.nodes(cluster).stream()
                .filter(taint::isOn)
                .map(NodeInfo::name)
                .toList();
    }

    private void brake() {
        config = config.with(new EvictionGate(EvictionReason.BRAKE_ON.stop(), pod -> false, pod -> Optional.empty()));
    }

    @Test
    void nothingFallsBeforeAWholeDayAndThenItFallsSlowlyToThePeak() {
        nodes("a");
        add(pod("web-0", "a", "4"));
        used("web", 23, 950, GIB);
        assertThat(pass(0).actions()).isEmpty();

        used("web", 30, 950, GIB);
        pass(60);
        assertThat(requests("web-0").cpuMillis()).isEqualTo(3200);
        IntStream.range(0, 8).forEach(hour -> pass(60));

        assertThat(requests("web-0").cpuMillis()).isBetween(1000L, 1050L);
        assertThat(requests("web-0").memoryBytes()).isEqualTo(GIB);
    }

    @Test
    void underTheBrakeNothingFallsButMemoryStillRisesAtOnce() {
        nodes("a");
        add(pod("web-0", "a", "4"));
        used("web", 30, 950, GIB);
        brake();
        assertThat(pass(0).actions()).isEmpty();

        used("web", 1, 950, 5 * GIB);
        pass(1);

        assertThat(requests("web-0")).isEqualTo(Size.of("4", "5Gi"));
    }

    @Test
    void protectedGuaranteedAndAutoscaledRequestsStayAndNoneReachesItsLimit() {
        nodes("a");
        add(
                pod("web-0", "a", "1").label(PackingConfig.PROTECT, "true"),
                pod("web-1", "a", "1").edit(pod -> pod.withObject("/status").put("qosClass", "Guaranteed")),
                pod("web-2", "a", "1"),
                pod("web-3", "a", "1")
                        .edit(pod -> pod.withObject("/spec/containers/0/resources/limits")
                                .put("cpu", "1500m")));
        config = config.sizing((pod, resource) -> resource == CPU && !pod.name().equals("web-2"));
        used("web", 30, 1900, GIB);

        assertThat(pass(0).actions(ResizePod.class))
                .singleElement()
                .extracting(ResizePod::requests)
                .isEqualTo(Map.of("main", Size.of("1499m", "4Gi")));
    }

    @Test
    void aBusyNodeIsClosedAndOneThatStaysHotLosesTheFewestPodsOnce() {
        nodes("a", "b");
        add(pod("big-0", "a", "2"), pod("mid-0", "a", "1"), pod("small-0", "a", "500m"));
        readings(88, 10);
        assertThat(evicted(pass(0))).isEmpty();
        assertThat(tainted(NodeTaint.BUSY)).containsExactly("a");

        readings(110, 10);
        assertThat(evicted(pass(1))).isEmpty();
        assertThat(evicted(pass(2))).containsExactly("big-0");
        assertThat(evicted(pass(1))).as("on the same reading").isEmpty();
    }

    @Test
    void withNoRoomReliefAsksForOneNodeAndEvictsWhenItIsThere() {
        nodes("a", "b");
        add(pod("big-0", "a", "2"), pod("full-0", "b", "7"));
        readings(100, 10);
        pass(0);

        assertThat(pass(2).actions()).singleElement().isInstanceOf(RequestNode.class);
        assertThat(pass(1).actions()).isEmpty();
        nodes("c");
        assertThat(evicted(pass(1))).containsExactly("big-0");
    }

    @Test
    void aNodeThatOnlyAProtectedPodHeatsLosesNothing() {
        nodes("a", "b");
        add(pod("big-0", "a", "7").label(PackingConfig.PROTECT, "true"), pod("small-0", "a", "100m"));
        readings(120, 10);
        pass(0);

        Decision<PackingState> decision = pass(2);

        assertThat(decision.actions()).isEmpty();
        assertThat(decision.reasons()).extracting(Reason::code).containsExactly("StaysHot");
    }

    private void threeNodesThatCouldBeTwo() {
        nodes("a", "b", "c");
        add(pod("web-0", "a", "1"), pod("web-1", "a", "1"));
        for (String node : List.of("b", "c")) {
            IntStream.range(0, 3).forEach(i -> add(pod("on" + node + "-" + i, node, "1")));
        }
        readings(10, 10, 10);
    }

    @Test
    void theCheapestNodeIsTaintedAndThenLosesOnePodOfAWorkloadAtATime() {
        threeNodesThatCouldBeTwo();

        assertThat(evicted(pass(0))).isEmpty();
        assertThat(tainted(NodeTaint.EMPTYING)).containsExactly("a");
        assertThat(evicted(pass(1))).containsExactly("web-0");
        assertThat(evicted(pass(1))).isEmpty();
    }

    @Test
    void aDrainIsUndoneWhenItsPodsStopMovingOrThePoolGrowsOrTheBrakeIsOn() {
        threeNodesThatCouldBeTwo();
        pass(0);
        ClusterSnapshot begun = cluster;
        PackingState draining = state;
        PackingConfig usual = config;
        Runnable denied = () -> config =
                usual.with(new EvictionGate(Optional.empty(), pod -> false, pod -> EvictionReason.DENIED.stop()));

        for (Runnable trouble : List.<Runnable>of(denied, () -> nodes("d"), this::brake)) {
            cluster = begun;
            state = draining;
            config = usual;
            trouble.run();
            assertThat(evicted(pass(16))).isEmpty();
            assertThat(tainted(NodeTaint.EMPTYING)).isEmpty();
            config = usual;
            assertThat(pass(10).actions()).isEmpty();
        }
    }

    @Test
    void smallPodsMakeWayWhenEveryNodeHasALargeOneAndNoneAGap() {
        nodes("a", "b", "c", "d");
        for (String node : List.of("a", "b", "c", "d")) {
            add(pod("large-" + node, node, "3"));
            IntStream.range(0, 3).forEach(i -> add(pod("small" + i + "-" + node, node, "750m")));
        }
        readings(1, 1, 1, 1);
        List.of("large", "small0", "small1", "small2").forEach(workload -> used(workload, 30, 100, GIB));
        config = config.sizing((pod, resource) -> false);

        pass(0);
        assertThat(tainted(NodeTaint.EMPTYING)).containsExactly("b");
        assertThat(evicted(pass(1))).containsExactly("small0-b");

        cluster = cluster.without(cluster.pods().get("default/small0-b"));
        add(pod("small0-new", "c", "750m"));
        pass(1);
        pass(1);
        assertThat(tainted(NodeTaint.EMPTYING)).containsExactly("a");
        assertThat(evicted(pass(1))).startsWith("large-a");
    }

    @Test
    void aNodeLeftHalfEmptiedByARestartIsOpened() {
        threeNodesThatCouldBeTwo();
        pass(0);
        state = PackingState.EMPTY;

        pass(1);

        assertThat(tainted(NodeTaint.EMPTYING)).isEmpty();
    }

    @Test
    void noNodeIsEmptiedIfTheOthersWouldOverflowInOneHourOfTheWeek() {
        threeNodesThatCouldBeTwo();
        config = config.sizing((pod, resource) -> false);
        Map<Workload, WorkloadHistory> weeks = new HashMap<>();
        for (String name : List.of("web", "onb", "onc")) {
            Week cpu = Week.of(
                    Week.hourOf(NOW),
                    LongStream.range(0, Week.HOURS)
                            .map(age -> age == 100 ? 2500 : 100)
                            .toArray());
            weeks.put(
                    new Workload("StatefulSet", "default", name),
                    WorkloadHistory.EMPTY.with(new ContainerHistory("main", cpu, Week.EMPTY)));
        }
        cluster = cluster.with(UsageHistory.EMPTY.with(weeks));

        assertThat(pass(0).actions()).isEmpty();
        assertThat(NodesNeeded.of(cluster, config, tried -> {}).blockers().values())
                .extracting(DrainBlocker::limit)
                .containsOnly(Limit.CPU);
    }

    @Test
    void theNodesNeededKeepAntiAffinityAndPodsThatMustStayButNotDaemonSets() {
        nodes("a", "b", "c", "d", "e", "f");
        JsonNode apart = YamlText.parse("""
                podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                  {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}]}""", "affinity");
        for (String node : List.of("a", "b", "c", "d", "e", "f")) {
            add(
                    pod("web-" + node, node, "6"),
                    TestPod.pod("agent-" + node)
                            .on(node)
                            .ownedBy("DaemonSet", "agent")
                            .requests("100m", "1Gi"));
        }
        for (String node : List.of("a", "b", "c")) {
            add(pod("db-" + node, node, "1")
                    .label("app", "db")
                    .edit(pod -> pod.withObject("/spec").set("affinity", apart)));
        }
        add(pod("vault-0", "f", "1").annotation(PackingConfig.PROTECT, "true"));
        used("web", 30, 500, GIB);

        NodesNeeded needed = NodesNeeded.of(cluster, config, tried -> {});

        assertThat(needed.resizes()).hasSize(6);
        assertThat(needed.blockers().values())
                .extracting(DrainBlocker::limit)
                .containsExactlyInAnyOrder(Limit.PLACEMENT_RULES, Limit.PLACEMENT_RULES, Limit.PROTECTED);
        assertThat(needed.packed().pods()).hasSize(6 + 3 + 1 + 3);
    }
}
