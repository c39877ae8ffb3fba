package dev.plimsoll.faults;

import static dev.plimsoll.testing.Eventually.consistently;
import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Comparators;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.Replica;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A replica dies or stands still, or all of them die. */
final class ReplicaFaults {
    private ReplicaFaults() {}

    static Duration killLeader(Stage stage) {
        Pair.Member leader = stage.pair.leader();
        Front.Trap write = catchNodeWrite(stage, leader);
        stop(stage, leader, Replica::kill);
        write.deliver().complete(stage.random.nextBoolean());
        Duration taken = stage.converge();
        stage.pair.replenish();
        return taken;
    }

    /** What a follower writes is a guard's mark, so it gets the reviews until it is caught at one. */
    static Duration killFollower(Stage stage) {
        Pair.Member leader = stage.pair.leader();
        Pair.Member follower = stage.pair.other(leader);
        Front.Trap write = follower.front().trap(call -> call.patches("/api/v1/namespaces/default/pods/"));
        stage.pair.withdraw(leader);
        CompletableFuture<Void> attempts = stage.drainer.tryNewPod();
        awaitCatch(write);
        stage.pair.admit(leader);
        stop(stage, follower, Replica::kill);
        attempts.join();
        write.deliver().complete(stage.random.nextBoolean());
        stage.world.stir();
        Duration taken = stage.converge();
        stage.pair.replenish();
        return taken;
    }

    /** Its write arrives, and it wakes, only after its successor has twice moved on. */
    static Duration pauseLeader(Stage stage) {
        Pair.Member leader = stage.pair.leader();
        Front.Trap write = catchNodeWrite(stage, leader);
        stop(stage, leader, Replica::pause);
        Duration taken = stage.converge();
        stage.world.stir();
        stage.within(Rules.CONVERGENCE, stage.convergence::requireSettled);

        int writes = leader.front().nodeWrites();
        write.deliver().complete(true);
        await().atMost(Eventually.LIMIT).until(write.status()::isDone);
        leader.process().resume();
        stage.pair.admit(leader);
        Duration afterWaking = stage.converge();
        assertThat(leader.front().nodeWrites())
                .as(
                        "the old leader's writes to nodes, after %s got %d",
                        write.caught().join(), write.status().join())
                .isEqualTo(writes);
        return Comparators.max(taken, afterWaking);
    }

    /**
     * The Service drops it and the other replica is up, but the API server's connections still lead to it. The other joins
     * the Service only once the calls are under way: the API server opens a new connection whenever its old ones are busy.
     */
    static Duration freeze(Stage stage) {
        Pair.Member leader = stage.pair.leader();
        Pair.Member frozen = stage.random.nextBoolean() ? leader : stage.pair.other(leader);
        Pair.Member other = stage.pair.other(frozen);
        stage.pair.withdraw(other);
        ObjectRef busy = stage.drainer.newPod();
        eventually(() -> assertThat(stage.drainer.refusals(stage.drainer.newPod()))
                .allMatch(refusal -> refusal.contains("is busy")));

        frozen.process().pause();
        CompletableFuture<Void> held = CompletableFuture.runAsync(() -> requireHeldByTheApiServer(stage, busy));
        stage.world.stir();
        stage.pair.admit(other);
        stage.pair.stopRouting(frozen);
        held.join();
        stage.pair.withdraw(frozen);
        frozen.process().resume();
        stage.pair.admit(frozen);
        return stage.converge();
    }

    /** Kubelets go on reporting their real sizes, and one of those may change. */
    static Duration killAll(Stage stage) {
        ObjectRef busy = stage.drainer.newPod();
        Pair.Member leader = stage.pair.leader();
        List.of(stage.pair.other(leader), leader).forEach(member -> stop(stage, member, Replica::kill));
        stage.world.stir();
        consistently(Rules.seconds(3), () -> requireHeldByTheApiServer(stage, busy));
        stage.pair.replenish();
        return stage.converge();
    }

    /** The refusals show that the usual webhook did not answer, and so that the fault did strike. */
    private static void requireHeldByTheApiServer(Stage stage, ObjectRef busy) {
        assertThat(stage.drainer.refusals(busy))
                .satisfiesExactly(
                        deletion -> assertThat(deletion).contains("guard-fallback.plimsoll.dev"),
                        eviction -> assertThat(eviction).contains("Plimsoll did not answer"));
    }

    private static Front.Trap catchNodeWrite(Stage stage, Pair.Member leader) {
        AtomicInteger toLetPass = new AtomicInteger(stage.random.nextInt(4));
        Front.Trap write = leader.front().trap(call -> call.patches(Front.NODES) && toLetPass.getAndDecrement() <= 0);
        stage.world.stir();
        awaitCatch(write);
        return write;
    }

    private static void awaitCatch(Front.Trap write) {
        await("the replica writes").atMost(Eventually.LIMIT).until(write.caught()::isDone);
    }

    private static void stop(Stage stage, Pair.Member member, Consumer<Replica> how) {
        how.accept(member.process());
        stage.pair.withdraw(member);
    }
}
