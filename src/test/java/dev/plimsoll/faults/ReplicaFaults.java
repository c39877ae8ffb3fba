package dev.plimsoll.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Comparators;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.Replica;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A replica dies or stands still in the middle of a write. */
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
        stage.lapse(
                () -> {
                    stage.pair.withdraw(leader);
                    CompletableFuture<Void> attempts = stage.drainer.tryNewPod();
                    awaitCatch(write);
                    stage.pair.admit(leader);
                    stop(stage, follower, Replica::kill);
                    attempts.join();
                },
                Facts.Webhook.values());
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
        stage.lapse(
                () -> {
                    how.accept(member.process());
                    stage.pair.withdraw(member);
                },
                Facts.Webhook.values());
    }
}
