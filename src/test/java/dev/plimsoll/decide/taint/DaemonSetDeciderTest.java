package dev.plimsoll.decide.taint;

import static dev.plimsoll.decide.taint.TaintedNodes.named;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.ChangeDaemonPod;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.SetNodeOpen;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.TestPod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class DaemonSetDeciderTest {
    private static final String CLOSED = NodeTaint.HOT.toString();
    private static final String OPEN = NodeTaint.HOT.key() + ":PreferNoSchedule";
    private static final String SUBSTITUTE = "node.kubernetes.io/unschedulable=plimsoll:NoSchedule";
    private static final DaemonSetInfo AGENT = daemonSet("agent", false);

    private ClusterSnapshot cluster =
            ClusterSnapshot.empty(Instant.parse("2026-01-01T00:00:00Z")).with(named("a", CLOSED));
    private Openings openings = Openings.NONE;

    private static DaemonSetInfo daemonSet(String name, boolean surges) {
        PodInfo template =
                PodInfo.of(TestPod.pod(name).ownedBy("DaemonSet", name).get());
        return new DaemonSetInfo(
                DaemonSetInfo.TYPE.named("default", name),
                template.owner().uid(),
                "2",
                surges,
                false,
                "",
                template.shape());
    }

    private static PodInfo agent(String node, int generation) {
        return PodInfo.of(TestPod.pod("agent-" + node)
                .on(node)
                .ownedBy("DaemonSet", "agent")
                .label("pod-template-generation", String.valueOf(generation))
                .label("controller-revision-hash", "r" + generation)
                .edit(pod -> pod.withObject("/metadata").put("uid", node))
                .get());
    }

    /** A second later, with its changes to nodes carried out. */
    private Decision<Openings> pass(DaemonSetInfo... daemonSets) {
        cluster = cluster.at(cluster.now().plusSeconds(1));
        Decision<Openings> decision =
                new DaemonSetDecider().decide(cluster, Optional.of(List.of(daemonSets)), openings);
        openings = decision.state();
        for (SetNodeOpen action : decision.actions(SetNodeOpen.class)) {
            List<String> taints = TaintedNodes.spelled(
                    Json.MAPPER.valueToTree(TaintList.of(action.node(), NodeTaint.on(action.node()), action.open())));
            cluster = cluster.with(named(action.node().name(), taints.toArray(String[]::new)));
        }
        return decision;
    }

    private List<String> taints() {
        return TaintedNodes.spelled(
                Json.MAPPER.valueToTree(cluster.node("a").orElseThrow().taints()));
    }

    private int secondsOpenInAnHour(IntFunction<DaemonSetInfo> daemonSetAt) {
        int open = 0;
        for (int second = 0; second < 3600; second++) {
            pass(daemonSetAt.apply(second));
            open += TaintList.isOpen(cluster.node("a").orElseThrow()) ? 1 : 0;
        }
        return open;
    }

    @Test
    void aNodeIsOpenOnlyWhileItIsNeeded() {
        assertThat(pass().actions()).isEmpty();
        pass(AGENT);
        assertThat(taints()).containsExactly(OPEN, SUBSTITUTE);
        assertThat(pass(AGENT).actions()).isEmpty();
        cluster = cluster.with(agent("a", 2));
        pass(AGENT);
        assertThat(taints()).containsExactly(CLOSED);
    }

    @Test
    void whatACrashOrAnEarlierReleaseLeftIsPutRight() {
        cluster = cluster.with(named("a", OPEN, SUBSTITUTE));
        pass();
        assertThat(taints()).containsExactly(CLOSED);

        cluster = cluster.with(named("a", "plimsoll.dev/hot:NoSchedule"));
        pass();
        assertThat(taints()).containsExactly(CLOSED);

        cluster = cluster.with(named("a", "theirs:NoSchedule", SUBSTITUTE));
        pass();
        assertThat(taints()).containsExactly("theirs:NoSchedule");
    }

    @Test
    void whilePodsAreNotKnownNodesAreClosedAndNoPodIsChanged() {
        cluster = cluster.with(named("a", OPEN, SUBSTITUTE))
                .with(named("b", CLOSED))
                .with(agent("b", 2))
                .whenCurrent(true, false);

        assertThat(pass(AGENT).actions()).hasSize(1);
        assertThat(taints()).containsExactly(CLOSED);
    }

    @Test
    void aNodeThatLostItsSubstituteIsClosedAtOnce() {
        cluster = cluster.with(named("a", OPEN));

        assertThat(pass(AGENT).reasons()).extracting(Reason::code).contains("OpenToAllPods");
        assertThat(taints()).containsExactly(CLOSED);
    }

    @Test
    void aDaemonSetThatNeverMakesItsPodIsTriedLessAndLessOftenAndDelaysNoOther() {
        DaemonSetInfo broken = daemonSet("broken", false);
        assertThat(secondsOpenInAnHour(second -> broken)).isBetween(60, 110);
        assertThat(taints()).containsExactly(CLOSED);

        pass(broken, AGENT);
        assertThat(taints()).contains(OPEN);
    }

    @Test
    void aRolloutThatCannotMakeItsPodsKeepsTheOldOnesFromBeforeTheNodeCloses() {
        PodInfo old = agent("b", 1);
        ChangeDaemonPod protect = new ChangeDaemonPod(old, ChangeDaemonPod.Change.PROTECT);
        cluster = cluster.with(named("b", CLOSED)).with(old);

        for (int second = 0; second < 3; second++) {
            assertThat(pass(AGENT).actions()).doesNotContain(protect);
        }
        assertThat(pass(AGENT).actions()).contains(protect);
        assertThat(taints()).contains(OPEN);
        for (int second = 0; second < 60; second++) {
            assertThat(pass(AGENT).actions()).contains(protect);
        }
        cluster = cluster.with(agent("a", 2));
        assertThat(pass(AGENT).actions()).doesNotContain(protect);
    }

    @Test
    void aRolloutWaitsForANodeThatMustStayClosed() {
        pass(daemonSet("other", false));
        pass();
        PodInfo old = agent("b", 1);
        cluster = cluster.with(named("b", CLOSED)).with(old);

        assertThat(pass(AGENT).actions()).containsExactly(new ChangeDaemonPod(old, ChangeDaemonPod.Change.PROTECT));
    }

    @Test
    void aStreamOfNewDaemonSetsCannotKeepANodeOpen() {
        assertThat(secondsOpenInAnHour(second -> daemonSet("agent-" + second, false)))
                .isBetween(600, 1300);
    }

    @Test
    void nodesTakeTurnsToSurge() {
        cluster = cluster.with(named("b", CLOSED)).with(agent("a", 1)).with(agent("b", 1));

        assertThat(pass(daemonSet("agent", true)).actions(SetNodeOpen.class)).hasSize(1);
    }

    @Test
    void nodesGetTheirMissingPodsAllAtOnce() {
        cluster = cluster.with(named("b", CLOSED));

        assertThat(pass(daemonSet("agent", true)).actions(SetNodeOpen.class)).hasSize(2);
    }
}
