package dev.plimsoll.faults;

import static dev.plimsoll.testing.Eventually.consistently;
import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.ToIntFunction;

/** The API server goes away, forgets, refuses or loses Plimsoll's kinds. */
final class ApiFaults {
    private static final Path DEFINITIONS = Path.of("kubernetes/crds");

    private ApiFaults() {}

    static Duration restart(Stage stage) {
        stage.world.stir();
        stage.cluster.restartApiServer();
        return stage.converge();
    }

    /** While the watches are down, nodes fill up and their size falls. Only a new list can show the pods. */
    static Duration compact(Stage stage) {
        stage.world.makeRoom();
        stage.within(Rules.CONVERGENCE, stage.convergence::requireSettled);
        List<Front> fronts = stage.pair.fronts();
        List<Integer> expired = fronts.stream().map(Front::expiredWatches).toList();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        fronts.forEach(front -> front.cutWatches(gate));
        stage.world.fillAndShrink();
        stage.judge();
        stage.history.compact();
        // The run's own watches must be able to resume after the compaction.
        stage.judge();
        gate.complete(null);
        Duration taken = stage.converge();
        eventually(() -> requireGrowth("watches that got 410", expired, fronts, Front::expiredWatches));
        return taken;
    }

    /** First all calls are refused, so that a new busy pod can be neither watched nor looked up; then half of them. */
    static Duration throttle(Stage stage) {
        List<Front> fronts = stage.pair.fronts();
        List<Integer> refused = fronts.stream().map(Front::refusals).toList();
        for (Front front : fronts) {
            front.throttle(() -> true);
            front.cutWatches(CompletableFuture.completedFuture(null));
        }
        stage.drainer.tryNewPod().join();
        stage.world.stir();
        Random coin = new Random(stage.random.nextLong());
        for (BooleanSupplier next : List.<BooleanSupplier>of(coin::nextBoolean, () -> false)) {
            consistently(
                    Rules.seconds(2), () -> assertThat(stage.pair.processes()).allMatch(Replica::alive));
            fronts.forEach(front -> front.throttle(next));
        }
        requireGrowth("calls that got 429", refused, fronts, Front::refusals);
        return stage.converge();
    }

    /** Open watches would outlive the old token, so they are cut. */
    static Duration rotateToken(Stage stage) throws IOException {
        String old = stage.pair.rotateToken();
        for (Front front : stage.pair.fronts()) {
            front.revoke(old);
            front.cutWatches(CompletableFuture.completedFuture(null));
        }
        stage.world.stir();
        return stage.converge();
    }

    /** All of them, and so every policy and report. Some go only once Plimsoll has removed its finalizers. */
    static Duration deleteDefinitions(Stage stage) {
        TestCluster cluster = stage.cluster;
        List<ObjectNode> definitions = new ArrayList<>(cluster.api().list(ResourceType.CRD, "", ""));
        Collections.shuffle(definitions, stage.random);
        definitions.forEach(definition -> cluster.delete(ResourceType.CRD.of(definition)));
        stage.within(Rules.CONVERGENCE, () -> {
            assertThat(cluster.api().list(ResourceType.CRD, "", "").stream().map(Rules::name))
                    .as("the CRDs that are left")
                    .isEmpty();
            stage.convergence.requireReleased();
        });
        assertThat(stage.drainer.refusals(stage.drainer.newPod())).allMatch(refusal -> refusal.contains("is busy"));
        cluster.apply(DEFINITIONS);
        eventually(stage.world::applyPolicies);
        Stopwatch sinceRestored = Stopwatch.createStarted();
        stage.converge();
        assertThat(sinceRestored.elapsed()).as("the time to converge").isLessThan(Rules.CONVERGENCE);
        return sinceRestored.elapsed();
    }

    private static void requireGrowth(
            String what, List<Integer> before, List<Front> fronts, ToIntFunction<Front> count) {
        for (int i = 0; i < fronts.size(); i++) {
            assertThat(count.applyAsInt(fronts.get(i))).as(what).isGreaterThan(before.get(i));
        }
    }
}
