package dev.plimsoll.faults;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Multiset;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.TestCluster;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.apache.commons.io.file.PathUtils;
import org.awaitility.core.ConditionTimeoutException;
import org.awaitility.core.ThrowingRunnable;

/** A cluster with two replicas at work in it, under watch. The fault run and the soak both play on it. */
final class Stage implements AutoCloseable {
    private static final Path LOGS = Path.of("target", "faults");

    final TestCluster cluster;
    final Random random;
    final Facts facts = new Facts();
    final History history;
    final LoadSource source;
    final Drainer drainer;
    final World world;
    final Pair pair;
    final Convergence convergence;

    private final Vertx vertx =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setUseDaemonThread(true));
    private final Invariants invariants = new Invariants(facts);

    static TestCluster newCluster() {
        return TestCluster.with(Part.SCHEDULER_WITH_EXTENDER, Part.KUBELETS, Part.METRICS)
                .apiServerFlags(History.API_SERVER_FLAG);
    }

    Stage(TestCluster cluster, long seed) throws IOException {
        this.cluster = cluster;
        random = new Random(seed);
        history = new History(cluster.controlPlane());
        source = new LoadSource(vertx, facts);
        drainer = new Drainer(cluster, vertx, facts);
        world = new World(cluster, source, drainer.port(), random);
        pair = new Pair(cluster, facts);
        convergence = new Convergence(cluster, world, pair);
    }

    void open() {
        world.build();
        pair.replenish();
        eventually(Rules.seconds(90), convergence::requireSettled);
        drainer.start();
    }

    /** Fails unless all is as asked in time, a pod has been moved and another placed. Gives the time taken. */
    Duration converge() {
        return converge(world.bait());
    }

    Duration converge(ObjectRef bait) {
        Stopwatch clock = Stopwatch.createStarted();
        within(Rules.CONVERGENCE, convergence::requireSettled);
        ObjectRef newcomer = world.newcomer();
        within(Rules.CONVERGENCE.minus(clock.elapsed()), () -> convergence.requireMoved(bait, newcomer));
        Duration taken = clock.elapsed();
        cluster.delete(newcomer);
        return taken;
    }

    void within(Duration limit, ThrowingRunnable check) {
        try {
            eventually(Comparators.max(limit, Duration.ofMillis(1)), check);
        } catch (ConditionTimeoutException late) {
            // A broken invariant is the likelier cause, and the more useful message.
            judge();
            throw new AssertionError(
                    "no convergence within " + Rules.CONVERGENCE.toSeconds() + " s: " + late.getMessage(), late);
        }
    }

    /** Fails if any version of a node or a pod so far broke an invariant. */
    void judge() {
        history.drain(
                world.touch(ResourceType.NODE.named(World.BYSTANDER)),
                world.touch(ResourceType.POD.named("default", "witness")),
                invariants::see);
        assertThat(invariants.violations()).as("broken invariants").isEmpty();
    }

    Multiset<String> tally() {
        return invariants.tally();
    }

    @Override
    public void close() throws IOException {
        drainer.close();
        pair.close();
        history.close();
        source.close();
        vertx.close();
        Files.createDirectories(LOGS);
        PathUtils.cleanDirectory(LOGS);
        pair.saveLogs(LOGS);
        Files.copy(cluster.files().log("kube-apiserver"), LOGS.resolve("kube-apiserver.log"));
    }
}
