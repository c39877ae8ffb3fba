package dev.plimsoll.feature.placement;

import static dev.plimsoll.feature.placement.Scene.above;
import static dev.plimsoll.feature.placement.Scene.rule;
import static dev.plimsoll.feature.placement.Scene.strategy;
import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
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

class MarkerTest {
    private static final String DESCHEDULE = strategy("deschedule", above("m", 50));
    private static final String PREFIX = "telemetry.aware.scheduling.p/";
    private static final String TAINTING =
            "name: p, namespace: plimsoll-system, annotations: {plimsoll.dev/taint: 'true'}";

    private final Scene scene = new Scene("a", "b");

    @Test
    void patchesOnlyChangedNodesOnceForAllPolicies() {
        scene.policy("name: p", DESCHEDULE + "," + strategy("labeling", above("m", 50, "hot=yes")));
        scene.policy("name: q", DESCHEDULE);
        scene.read("m", "90", "10");
        assertThat(scene.pass().steps()).hasSize(1);
        assertThat(scene.labels("a")).isEqualTo(Map.of("p", "violating", "q", "violating", PREFIX + "hot", "yes"));
        assertThat(scene.marking.reasons("a"))
                .containsEntry(new NodeMark("q", "violating"), "default/q deschedule: m > 50");
        assertThat(scene.pass().steps()).isEmpty();
    }

    @Test
    void aDroppedStrategyLosesItsLabelsAndAnyOtherEditChangesNothing() {
        scene.read("m", "90", "10");
        scene.policy("name: p, annotations: {plimsoll.dev/hold-for: 1h}", DESCHEDULE);
        scene.pass();
        scene.policy("name: p, annotations: {plimsoll.dev/hold-for: 2h}", strategy("deschedule", above("m", 60)));
        assertThat(scene.pass().steps()).isEmpty();
        scene.policy("name: p, annotations: {plimsoll.dev/hold-for: 2h}", strategy("dontschedule", above("m", 50)));
        scene.pass();
        assertThat(scene.labels("a")).isEmpty();
        assertThat(scene.info("a").annotations()).doesNotContainKey(OwnedLabels.ANNOTATION);
    }

    @Test
    void aRestartKeepsLabelsUntilTheMetricAnswers() {
        scene.policy("name: p", DESCHEDULE);
        scene.read("m", "90", "10");
        scene.pass();
        scene.restart();
        assertThat(scene.pass().steps()).isEmpty();
        scene.read("m", "10", "10");
        scene.pass();
        assertThat(scene.labels("a")).isEmpty();
    }

    @Test
    void aSilentMetricDoesNotHoldALabelThatAnotherGave() {
        scene.policy("name: p", strategy("deschedule", above("m", 50), above("silent", 1)));
        scene.read("m", "90", "10");
        scene.pass();
        scene.read("m", "10", "10");
        scene.pass();
        assertThat(scene.labels("a")).isEmpty();
    }

    @Test
    void aPolicyDeletedDuringDowntimeIsCleanedUp() {
        scene.policy("name: p", DESCHEDULE);
        scene.read("m", "90", "10");
        scene.pass();
        scene.policies.clear();
        scene.restart();
        assertThat(scene.pass().steps()).hasSize(1);
        assertThat(scene.labels("a")).isEmpty();
    }

    @Test
    void theOlderNamesakeOwnsALabelAndTheOtherIsToldAndInheritsIt() {
        scene.read("m", "10", "10");
        PlacementPolicy older = scene.policy(
                "name: p, namespace: team", DESCHEDULE + "," + strategy("labeling", above("m", 50, "x=1")));
        scene.now = scene.now.plusSeconds(1);
        PlacementPolicy younger = scene.policy(
                "name: p, namespace: a-tenant, annotations: {plimsoll.dev/hold-for: 1h}",
                strategy("deschedule", above("m", 0)) + "," + strategy("labeling", above("m", 0, "x=2", "y=2")));
        scene.add(node("a").label("p", "violating"));
        scene.pass();
        assertThat(scene.labels("a")).isEqualTo(Map.of(PREFIX + "y", "2"));
        assertThat(scene.status(older).message()).isEqualTo("no node violates it");
        assertThat(scene.status(younger).conditions().get(0).status()).isEqualTo("False");
        assertThat(scene.status(younger).message())
                .contains("label p, " + PREFIX + "x belongs to the older TASPolicy team/p");
        scene.policies.remove(older.id());
        scene.pass();
        assertThat(scene.labels("a")).isEqualTo(Map.of("p", "violating", PREFIX + "x", "2", PREFIX + "y", "2"));
    }

    @Test
    void adoptsWhatTasLeftAndNothingElse() {
        scene.add(node("a")
                .label("gpu", "a100")
                .label("telemetry.aware.scheduling.other/x", "1")
                .label("stranger", "violating")
                .label("p", "null"));
        scene.add(node("b").label("p", "violating").label(PREFIX + "hot", "yes"));
        PlacementPolicy gpu = scene.policy("name: gpu", strategy("deschedule", above("m", 5)));
        scene.policy("name: p", DESCHEDULE + "," + strategy("labeling", above("m", 50, "hot=yes")));
        scene.read("m", "10", "0");
        scene.pass();
        assertThat(scene.labels("a"))
                .isEqualTo(Map.of("gpu", "a100", "telemetry.aware.scheduling.other/x", "1", "stranger", "violating"));
        assertThat(scene.labels("b")).isEmpty();
        assertThat(scene.status(gpu).message()).endsWith("label gpu was set by someone else, and is left alone, on a");
    }

    @Test
    void aForgedRecordRemovesNoLabelOfKubernetes() {
        String isolating = "node-restriction.kubernetes.io/tenant";
        scene.add(node("a")
                .label(isolating, "red")
                .label("p", "violating")
                .edit(object -> object.withObject("/metadata/annotations")
                        .put(OwnedLabels.ANNOTATION, isolating + "=red,p=violating")));
        scene.pass();
        assertThat(scene.info("a").labels()).containsEntry(isolating, "red").doesNotContainKey("p");
    }

    @Test
    void theFurthestValueWinsAKeyAndReplacesTheLastWinner() {
        scene.policy("name: p", strategy("labeling", above("t0", 70, "hot=a", "first=yes"), above("t1", 70, "hot=b")));
        scene.read("t0", "75", "80");
        scene.read("t1", "90", "80");
        scene.pass();
        assertThat(scene.labels("a")).isEqualTo(Map.of(PREFIX + "hot", "b", PREFIX + "first", "yes"));
        assertThat(scene.labels("b")).containsEntry(PREFIX + "hot", "a");
        scene.read("t0", "95", "80");
        scene.pass();
        assertThat(scene.labels("a")).containsEntry(PREFIX + "hot", "a");
        assertThat(scene.pass().steps()).isEmpty();
    }

    @Test
    void badLabelsAreReportedAndTheRestApplied() {
        PlacementPolicy policy = scene.policy(
                "name: p",
                strategy(
                        "labeling",
                        above("m", 1, "k=1", "good=yes", "bare", "a=b=c", "sp ace=1", "x/y=1"),
                        rule("m", "LessThan", 99, "k=2")));
        PlacementPolicy lengthy = scene.policy("name: " + "n".repeat(64), DESCHEDULE);
        scene.read("m", "60", "0");
        scene.pass();
        assertThat(scene.labels("a")).isEqualTo(Map.of(PREFIX + "good", "yes"));
        assertThat(scene.labels("b")).isEqualTo(Map.of(PREFIX + "k", "2"));
        assertThat(policy.problems())
                .hasSize(5)
                .first()
                .asString()
                .contains("spec.strategies.labeling", "rules[0].labels", "\"bare\"");
        assertThat(lengthy.problems()).singleElement().asString().contains("63 characters");
    }

    @Test
    void holdForStartsAgainAtEachViolation() {
        scene.policy("name: p, annotations: {plimsoll.dev/hold-for: 1m}", DESCHEDULE);
        List<Boolean> labelled = new ArrayList<>();
        for (String value : List.of("90", "10", "90", "10", "10", "10")) {
            scene.now = scene.now.plusSeconds(40);
            scene.read("m", value);
            scene.pass();
            labelled.add(scene.labels("a").containsKey("p"));
        }
        assertThat(labelled).containsExactly(true, true, true, true, true, false);
    }

    @Test
    void taintsAThirdAtMostAndKeepsOtherTaints() {
        scene.add(node("c").taint("theirs", "NoExecute"));
        PlacementPolicy policy = scene.policy(TAINTING, strategy("dontschedule", above("m", 50)));
        scene.read("m", "10", "10", "90");
        scene.pass();
        assertThat(scene.info("c").taints())
                .extracting(Taint::getKey, Taint::getEffect)
                .containsExactly(
                        tuple("theirs", "NoExecute"),
                        tuple("status-taint.cluster-autoscaler.kubernetes.io/plimsoll-hot", "NoSchedule"));
        scene.read("m", "90", "90", "90");
        assertThat(scene.pass().steps()).isEmpty();
        assertThat(scene.status(policy).message()).contains("leaves 2 violating nodes without the taint");
        scene.policies.clear();
        scene.pass();
        assertThat(scene.info("c").taints()).extracting(Taint::getKey).containsExactly("theirs");
    }

    private List<String> taintedAfter(int seconds, String... values) {
        scene.now = scene.now.plusSeconds(seconds);
        scene.read("m", values);
        scene.pass();
        return scene.nodes().stream()
                .filter(NodeTaint.HOT::isOn)
                .map(NodeInfo::name)
                .toList();
    }

    @Test
    void theCapTaintsTheHottestAndMovesTheTaintOnlyForAClearAndLastingLead() {
        scene.add(node("c"));
        scene.policy(TAINTING, strategy("dontschedule", above("m", 80)));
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
        scene.add(node("c"));
        scene.policy(TAINTING, strategy("dontschedule", above("m", 1000), rule("free", "LessThan", 10)));
        scene.read("free", "50", "9", "2");
        assertThat(taintedAfter(0, "1100", "0", "0")).containsExactly("c");
    }

    @Test
    void aStoredTaintGetsTheAutoscalersKey() {
        scene.add(node("c").taint("plimsoll.dev/hot", "NoSchedule"));
        scene.policy(TAINTING, strategy("dontschedule", above("m", 80)));
        assertThat(taintedAfter(0, "10", "10", "90")).containsExactly("c");
        assertThat(scene.info("c").taints()).extracting(Taint::getKey).containsExactly(NodeTaint.HOT.key());
    }

    @Test
    void aRefusedLabelHoldsUpNothingElseAndShowsInItsPolicysStatus() {
        scene.add(node("c"));
        PlacementPolicy good = scene.policy(TAINTING, DESCHEDULE + "," + strategy("dontschedule", above("m", 50)));
        PlacementPolicy bad = scene.policy("name: bad", DESCHEDULE);
        scene.refuses = step -> step.patch().at("/metadata/labels").has("bad");
        assertThat(taintedAfter(0, "90", "10", "10")).containsExactly("a");
        assertThat(scene.labels("a")).containsOnlyKeys("p");
        assertThat(scene.info("a").annotations()).containsEntry(OwnedLabels.ANNOTATION, "p=violating");
        assertThat(scene.status(good).conditions().get(0).reason()).isEqualTo("Accepted");
        assertThat(scene.status(bad).conditions().get(0).reason()).isEqualTo("WriteFailed");
        assertThat(scene.status(bad).message()).endsWith("cannot set or remove bad=violating on a: denied");
        assertThat(scene.pass().steps()).as("during the back-off").isEmpty();
        scene.refuses = step -> false;
        scene.now = scene.now.plus(NodeWriter.BACK_OFF);
        scene.pass();
        assertThat(scene.labels("a")).containsOnlyKeys("p", "bad");
        assertThat(scene.status(bad).conditions().get(0).reason()).isEqualTo("Accepted");
    }

    @Test
    void aLabelThatEveryNodeRefusesIsRetriedOnAFewAtATime() {
        IntStream.range(0, 98).forEach(i -> scene.add(node("n" + i)));
        scene.policy("name: bad", DESCHEDULE);
        scene.refuses = step -> true;
        scene.read("m", Collections.nCopies(100, "90").toArray(String[]::new));
        assertThat(scene.pass().steps()).hasSize(100);
        scene.now = scene.now.plus(NodeWriter.BACK_OFF);
        List<Step> first = scene.pass().steps();
        scene.now = scene.now.plus(NodeWriter.BACK_OFF);
        assertThat(first)
                .hasSize(NodeWriter.RETRIES_PER_PASS)
                .doesNotContainAnyElementsOf(scene.pass().steps());
    }

    @Test
    void aTenantsPolicyTaintsNothing() {
        scene.add(node("c"));
        scene.policy(TAINTING.replace("plimsoll-system", "tenant"), strategy("dontschedule", above("m", 50)));
        scene.read("m", "90", "10", "10");
        assertThat(scene.pass().steps()).isEmpty();
    }

    @Property(seed = "3", tries = 30)
    void anyHistorySettlesInOnePassAndLeavesNoTrace(@ForAll Random random) {
        Scene run = new Scene("a", "b");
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
