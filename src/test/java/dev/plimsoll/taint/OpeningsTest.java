package dev.plimsoll.taint;

import static dev.plimsoll.taint.TaintedNodes.node;
import static dev.plimsoll.taint.TaintedNodes.spelled;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.runtime.write.Step;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class OpeningsTest {
    private static final String CLOSED = NodeTaint.HOT.toString();
    private static final String OPEN = NodeTaint.HOT.key() + ":PreferNoSchedule";
    private static final String SUBSTITUTE = "node.kubernetes.io/unschedulable=plimsoll:NoSchedule";

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private Openings openings = Openings.NONE;
    private List<String> taints = List.of(CLOSED);

    private static Need need(String node, String daemonSet, boolean surge) {
        return new Need(node, DaemonSetInfo.TYPE.named("default", daemonSet), daemonSet, "1", surge);
    }

    /** A second later, with its plan carried out. */
    private Openings.Decision pass(Need... needs) {
        now = now.plusSeconds(1);
        Openings.Decision decision = openings.decide(List.of(node(taints.toArray(String[]::new))), List.of(needs), now);
        openings = decision.next();
        decision.plan()
                .steps()
                .forEach(step -> taints = spelled(((Step.Patch) step).patch().at("/spec/taints")));
        return decision;
    }

    private int secondsOpenInAnHour(IntFunction<Need> needAt) {
        int open = 0;
        for (int second = 0; second < 3600; second++) {
            pass(needAt.apply(second));
            open += taints.contains(OPEN) ? 1 : 0;
        }
        return open;
    }

    @Test
    void aNodeIsOpenOnlyWhileItIsNeeded() {
        assertThat(pass().plan().steps()).isEmpty();
        pass(need("a", "agent", false));
        assertThat(taints).containsExactly(OPEN, SUBSTITUTE);
        assertThat(pass(need("a", "agent", false)).plan().steps()).isEmpty();
        pass();
        assertThat(taints).containsExactly(CLOSED);
    }

    @Test
    void whatACrashOrAnEarlierReleaseLeftIsPutRight() {
        taints = List.of(OPEN, SUBSTITUTE);
        pass();
        assertThat(taints).containsExactly(CLOSED);

        taints = List.of("plimsoll.dev/hot:NoSchedule");
        pass();
        assertThat(taints).containsExactly(CLOSED);

        taints = List.of("theirs:NoSchedule", SUBSTITUTE);
        pass();
        assertThat(taints).containsExactly("theirs:NoSchedule");
    }

    @Test
    void aNodeThatLostItsSubstituteIsClosedAtOnce() {
        taints = List.of(OPEN);
        assertThat(pass(need("a", "agent", false)).exposed()).hasSize(1);
        assertThat(taints).containsExactly(CLOSED);
    }

    @Test
    void aDaemonSetThatNeverMakesItsPodIsTriedLessAndLessOftenAndDelaysNoOther() {
        Need broken = need("a", "broken", false);
        assertThat(secondsOpenInAnHour(second -> broken)).isBetween(60, 110);
        assertThat(taints).containsExactly(CLOSED);

        pass(broken, need("a", "agent", false));
        assertThat(taints).contains(OPEN);
    }

    @Test
    void aStreamOfNewDaemonSetsCannotKeepANodeOpen() {
        assertThat(secondsOpenInAnHour(second -> need("a", "agent-" + second, false)))
                .isBetween(600, 1300);
    }

    @Test
    void nodesTakeTurnsToSurgeButNotToGetAMissingPod() {
        List<NodeInfo> nodes = List.of(TaintedNodes.named("a", CLOSED), TaintedNodes.named("b", CLOSED));

        assertThat(openings.decide(nodes, List.of(need("a", "x", true), need("b", "x", true)), now)
                        .plan()
                        .steps())
                .hasSize(1);
        assertThat(openings.decide(nodes, List.of(need("a", "x", false), need("b", "x", false)), now)
                        .plan()
                        .steps())
                .hasSize(2);
    }
}
