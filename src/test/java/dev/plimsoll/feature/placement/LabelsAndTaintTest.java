package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPolicy.above;
import static dev.plimsoll.testing.TestPolicy.rule;
import static dev.plimsoll.testing.TestPolicy.strategy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.labels.OwnedLabels;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.runtime.write.Step;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LabelsAndTaintTest {
    private static final String DESCHEDULE = strategy("deschedule", above("m", 50));
    private static final String PREFIX = "telemetry.aware.scheduling.p/";
    private static final String TAINTING =
            "name: p, namespace: plimsoll-system, annotations: {plimsoll.dev/taint: 'true'}";

    private final LabelLoop loop = new LabelLoop("a", "b");

    @Test
    void patchesOnlyChangedNodesOnceForAllPolicies() {
        loop.policy("name: p", DESCHEDULE + "," + strategy("labeling", above("m", 50, "hot=yes")));
        loop.policy("name: q", DESCHEDULE);
        loop.read("m", "90", "10");
        assertThat(loop.pass().steps()).hasSize(1);
        assertThat(loop.labels("a")).isEqualTo(Map.of("p", "violating", "q", "violating", PREFIX + "hot", "yes"));
        assertThat(loop.decision.state().reasons("a"))
                .containsEntry(new NodeMark("q", "violating"), "default/q deschedule: m > 50");
        assertThat(loop.pass().steps()).isEmpty();
    }

    @Test
    void aDroppedStrategyLosesItsLabelsAndAnyOtherEditChangesNothing() {
        loop.read("m", "90", "10");
        loop.policy("name: p, annotations: {plimsoll.dev/hold-for: 1h}", DESCHEDULE);
        loop.pass();
        loop.policy("name: p, annotations: {plimsoll.dev/hold-for: 2h}", strategy("deschedule", above("m", 60)));
        assertThat(loop.pass().steps()).isEmpty();
        loop.policy("name: p, annotations: {plimsoll.dev/hold-for: 2h}", strategy("dontschedule", above("m", 50)));
        loop.pass();
        assertThat(loop.labels("a")).isEmpty();
        assertThat(loop.info("a").annotations()).doesNotContainKey(OwnedLabels.ANNOTATION);
    }

    @Test
    void aRestartKeepsLabelsUntilTheMetricAnswers() {
        loop.policy("name: p", DESCHEDULE);
        loop.read("m", "90", "10");
        loop.pass();
        loop.restart();
        assertThat(loop.pass().steps()).isEmpty();
        loop.read("m", "10", "10");
        loop.pass();
        assertThat(loop.labels("a")).isEmpty();
    }

    @Test
    void afterARestartANodeThatIsMissingFromRepliesStaysHotUntilItsReadingWouldHaveExpired() {
        loop.add(node("c"));
        loop.policy(TAINTING, DESCHEDULE + "," + strategy("dontschedule", above("m", 50)));
        assertThat(taintedAfter(0, "99", "10", "10")).containsExactly("a");

        loop.restart();
        assertThat(taintedAfter(0, "", "10", "10")).containsExactly("a");
        assertThat(taintedAfter(179, "", "10", "10")).containsExactly("a");
        assertThat(loop.labels("a")).containsOnlyKeys("p");

        assertThat(taintedAfter(1, "", "10", "10")).isEmpty();
        assertThat(loop.labels("a")).isEmpty();
    }

    @Test
    void aSilentMetricDoesNotHoldALabelThatAnotherGave() {
        loop.policy("name: p", strategy("deschedule", above("m", 50), above("silent", 1)));
        loop.read("m", "90", "10");
        loop.pass();
        loop.read("m", "10", "10");
        loop.pass();
        assertThat(loop.labels("a")).isEmpty();
    }

    @Test
    void aPolicyDeletedDuringDowntimeIsCleanedUp() {
        loop.policy("name: p", DESCHEDULE);
        loop.read("m", "90", "10");
        loop.pass();
        loop.policies.clear();
        loop.restart();
        assertThat(loop.pass().steps()).hasSize(1);
        assertThat(loop.labels("a")).isEmpty();
    }

    @Test
    void theOlderNamesakeOwnsALabelAndTheOtherIsToldAndInheritsIt() {
        loop.read("m", "10", "10");
        PlacementPolicy older =
                loop.policy("name: p, namespace: team", DESCHEDULE + "," + strategy("labeling", above("m", 50, "x=1")));
        loop.elapse(1);
        PlacementPolicy younger = loop.policy(
                "name: p, namespace: a-tenant, annotations: {plimsoll.dev/hold-for: 1h}",
                strategy("deschedule", above("m", 0)) + "," + strategy("labeling", above("m", 0, "x=2", "y=2")));
        loop.add(node("a").label("p", "violating"));
        loop.pass();
        assertThat(loop.labels("a")).isEqualTo(Map.of(PREFIX + "y", "2"));
        assertThat(loop.status(older).message()).isEqualTo("no node violates it");
        assertThat(loop.status(younger).conditions().get(0).status()).isEqualTo("False");
        assertThat(loop.status(younger).message())
                .contains("label p, " + PREFIX + "x belongs to the older TASPolicy team/p");
        loop.policies.remove(older.id());
        loop.pass();
        assertThat(loop.labels("a")).isEqualTo(Map.of("p", "violating", PREFIX + "x", "2", PREFIX + "y", "2"));
    }

    @Test
    void adoptsWhatTasLeftAndNothingElse() {
        loop.add(node("a")
                .label("gpu", "a100")
                .label("telemetry.aware.scheduling.other/x", "1")
                .label("stranger", "violating")
                .label("p", "null"));
        loop.add(node("b").label("p", "violating").label(PREFIX + "hot", "yes"));
        PlacementPolicy gpu = loop.policy("name: gpu", strategy("deschedule", above("m", 5)));
        loop.policy("name: p", DESCHEDULE + "," + strategy("labeling", above("m", 50, "hot=yes")));
        loop.read("m", "10", "0");
        loop.pass();
        assertThat(loop.labels("a"))
                .isEqualTo(Map.of("gpu", "a100", "telemetry.aware.scheduling.other/x", "1", "stranger", "violating"));
        assertThat(loop.labels("b")).isEmpty();
        assertThat(loop.status(gpu).message()).endsWith("label gpu was set by someone else, and is left alone, on a");
    }

    @Test
    void aForgedRecordRemovesNoLabelOfKubernetes() {
        String isolating = "node-restriction.kubernetes.io/tenant";
        loop.add(node("a")
                .label(isolating, "red")
                .label("p", "violating")
                .edit(object -> object.withObject("/metadata/annotations")
                        .put(OwnedLabels.ANNOTATION, isolating + "=red,p=violating")));
        loop.pass();
        assertThat(loop.info("a").labels()).containsEntry(isolating, "red").doesNotContainKey("p");
    }

    @Test
    void theFurthestValueWinsAKeyAndReplacesTheLastWinner() {
        loop.policy("name: p", strategy("labeling", above("t0", 70, "hot=a", "first=yes"), above("t1", 70, "hot=b")));
        loop.read("t0", "75", "80");
        loop.read("t1", "90", "80");
        loop.pass();
        assertThat(loop.labels("a")).isEqualTo(Map.of(PREFIX + "hot", "b", PREFIX + "first", "yes"));
        assertThat(loop.labels("b")).containsEntry(PREFIX + "hot", "a");
        loop.read("t0", "95", "80");
        loop.pass();
        assertThat(loop.labels("a")).containsEntry(PREFIX + "hot", "a");
        assertThat(loop.pass().steps()).isEmpty();
    }

    @Test
    void badLabelsAreReportedAndTheRestApplied() {
        PlacementPolicy policy = loop.policy(
                "name: p",
                strategy(
                        "labeling",
                        above("m", 1, "k=1", "good=yes", "bare", "a=b=c", "sp ace=1", "x/y=1"),
                        rule("m", "LessThan", 99, "k=2")));
        PlacementPolicy lengthy = loop.policy("name: " + "n".repeat(64), DESCHEDULE);
        loop.read("m", "60", "0");
        loop.pass();
        assertThat(loop.labels("a")).isEqualTo(Map.of(PREFIX + "good", "yes"));
        assertThat(loop.labels("b")).isEqualTo(Map.of(PREFIX + "k", "2"));
        assertThat(policy.problems())
                .hasSize(5)
                .first()
                .asString()
                .contains("spec.strategies.labeling", "rules[0].labels", "\"bare\"");
        assertThat(lengthy.problems()).singleElement().asString().contains("63 characters");
    }

    @Test
    void holdForStartsAgainAtEachViolation() {
        loop.policy("name: p, annotations: {plimsoll.dev/hold-for: 1m}", DESCHEDULE);
        List<Boolean> labelled = new ArrayList<>();
        for (String value : List.of("90", "10", "90", "10", "10", "10")) {
            loop.elapse(40);
            loop.read("m", value);
            loop.pass();
            labelled.add(loop.labels("a").containsKey("p"));
        }
        assertThat(labelled).containsExactly(true, true, true, true, true, false);
    }

    @Test
    void taintsAThirdAtMostAndKeepsOtherTaints() {
        loop.add(node("c").taint("theirs", "NoExecute"));
        PlacementPolicy policy = loop.policy(TAINTING, strategy("dontschedule", above("m", 50)));
        loop.read("m", "10", "10", "90");
        loop.pass();
        assertThat(loop.info("c").taints())
                .extracting(Taint::getKey, Taint::getEffect)
                .containsExactly(
                        tuple("theirs", "NoExecute"),
                        tuple("status-taint.cluster-autoscaler.kubernetes.io/plimsoll-hot", "NoSchedule"));
        loop.read("m", "90", "90", "90");
        assertThat(loop.pass().steps()).isEmpty();
        assertThat(loop.status(policy).message()).contains("leaves 2 violating nodes without the taint");
        loop.policies.clear();
        loop.pass();
        assertThat(loop.info("c").taints()).extracting(Taint::getKey).containsExactly("theirs");
    }

    private List<String> taintedAfter(int seconds, String... values) {
        loop.elapse(seconds);
        loop.read("m", values);
        loop.pass();
        return loop.cluster.nodes().values().stream()
                .filter(NodeTaint.HOT::isOn)
                .map(NodeInfo::name)
                .toList();
    }

    @Test
    void theCapTaintsTheHottestAndMovesTheTaintOnlyForAClearAndLastingLead() {
        loop.add(node("c"));
        loop.policy(TAINTING, strategy("dontschedule", above("m", 80)));
        assertThat(taintedAfter(0, "81", "85", "90")).containsExactly("c");
        assertThat(taintedAfter(60, "93", "92", "90")).containsExactly("c");
        assertThat(taintedAfter(60, "92", "93", "90")).as("a slight lead").containsExactly("c");
        assertThat(taintedAfter(60, "99", "85", "90")).containsExactly("c");
        assertThat(taintedAfter(20, "85", "85", "90")).as("a brief lead").containsExactly("c");
        assertThat(taintedAfter(20, "85", "99", "90")).containsExactly("c");
        assertThat(taintedAfter(30, "85", "99", "90")).containsExactly("b");
        assertThat(taintedAfter(1, "85", "10", "90")).as("a free place").containsExactly("c");
    }

    @Test
    void heatIsMeasuredAgainstEachRulesOwnThreshold() {
        loop.add(node("c"));
        loop.policy(TAINTING, strategy("dontschedule", above("m", 1000), rule("free", "LessThan", 10)));
        loop.read("free", "50", "9", "2");
        assertThat(taintedAfter(0, "1100", "0", "0")).containsExactly("c");
    }

    @Test
    void aStoredTaintGetsTheAutoscalersKey() {
        loop.add(node("c").taint("plimsoll.dev/hot", "NoSchedule"));
        loop.policy(TAINTING, strategy("dontschedule", above("m", 80)));
        assertThat(taintedAfter(0, "10", "10", "90")).containsExactly("c");
        assertThat(loop.info("c").taints()).extracting(Taint::getKey).containsExactly(NodeTaint.HOT.key());
    }

    @Test
    void aRefusedLabelHoldsUpNothingElseAndShowsInItsPolicysStatus() {
        loop.add(node("c"));
        PlacementPolicy good = loop.policy(TAINTING, DESCHEDULE + "," + strategy("dontschedule", above("m", 50)));
        PlacementPolicy bad = loop.policy("name: bad", DESCHEDULE);
        loop.refuses = step -> step.patch().at("/metadata/labels").has("bad");
        assertThat(taintedAfter(0, "90", "10", "10")).containsExactly("a");
        assertThat(loop.labels("a")).containsOnlyKeys("p");
        assertThat(loop.info("a").annotations()).containsEntry(OwnedLabels.ANNOTATION, "p=violating");
        assertThat(loop.status(good).conditions().get(0).reason()).isEqualTo("Accepted");
        assertThat(loop.status(bad).conditions().get(0).reason()).isEqualTo("WriteFailed");
        assertThat(loop.status(bad).message()).endsWith("cannot set or remove bad=violating on a: denied");
        assertThat(loop.pass().steps()).as("during the back-off").isEmpty();
        loop.refuses = step -> false;
        loop.elapse(NodeWriter.BACK_OFF.toSeconds());
        loop.pass();
        assertThat(loop.labels("a")).containsOnlyKeys("p", "bad");
        assertThat(loop.status(bad).conditions().get(0).reason()).isEqualTo("Accepted");
    }

    @Test
    void aLabelThatEveryNodeRefusesIsRetriedOnAFewAtATime() {
        IntStream.range(0, 98).forEach(i -> loop.add(node("n" + i)));
        loop.policy("name: bad", DESCHEDULE);
        loop.refuses = step -> true;
        loop.read("m", Collections.nCopies(100, "90").toArray(String[]::new));
        assertThat(loop.pass().steps()).hasSize(100);
        loop.elapse(NodeWriter.BACK_OFF.toSeconds());
        List<Step> first = loop.pass().steps();
        loop.elapse(NodeWriter.BACK_OFF.toSeconds());
        assertThat(first)
                .hasSize(NodeWriter.RETRIES_PER_PASS)
                .doesNotContainAnyElementsOf(loop.pass().steps());
    }

    @Test
    void aTenantsPolicyTaintsNothing() {
        loop.add(node("c"));
        loop.policy(TAINTING.replace("plimsoll-system", "tenant"), strategy("dontschedule", above("m", 50)));
        loop.read("m", "90", "10", "10");
        assertThat(loop.pass().steps()).isEmpty();
    }

    @Property(seed = "3", tries = 30)
    void anyHistorySettlesInOnePassAndLeavesNoTrace(@ForAll Random random) {
        LabelLoop run = new LabelLoop("a", "b");
        run.add(node("c").label("p", "theirs").label(PREFIX + "k", "theirs"));
        for (int step = 0; step < 15; step++) {
            String id = "name: p, namespace: ns" + random.nextInt(2);
            switch (random.nextInt(4)) {
                case 0 -> run.policy(id, strategy("deschedule", above("m", random.nextInt(100))));
                case 1 ->
                    run.policy(id, strategy("labeling", above("m", random.nextInt(100), "k=v" + random.nextInt(3))));
                case 2 -> run.restart();
                default ->
                    run.read(
                            "m",
                            random.ints(3, 0, 100).mapToObj(String::valueOf).toArray(String[]::new));
            }
            run.pass();
            assertThat(run.pass().steps()).isEmpty();
            assertThat(run.labels("c")).isEqualTo(Map.of("p", "theirs", PREFIX + "k", "theirs"));
        }
        run.policies.clear();
        run.pass();
        assertThat(List.of(run.labels("a"), run.labels("b"))).allMatch(Map::isEmpty);
    }
}
