package dev.plimsoll.feature.evaluation.queue;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EvaluationQueueTest {
    private final EvaluationQueue queue = new EvaluationQueue();
    private final List<String> started = new CopyOnWriteArrayList<>();
    private final CountDownLatch release = new CountDownLatch(1);

    private static PolicyKey id(String name) {
        return new PolicyKey(PolicyKind.HEALTH_CHECK, name);
    }

    @BeforeEach
    void start() {
        queue.start(this::evaluate, Duration.ofHours(1));
    }

    private void evaluate(PolicyKey id) {
        started.add(id.name());
        if (id.name().startsWith("slow")) {
            try {
                release.await();
            } catch (InterruptedException e) {
                started.add(queue.overdue(id) ? "overdue" : "stopped");
            }
        }
    }

    @AfterEach
    void stop() {
        release.countDown();
        queue.close();
    }

    @Test
    void requestsDuringAnEvaluationBecomeOneMore() {
        queue.request(id("slow"));
        eventually(() -> assertThat(started).containsExactly("slow"));
        IntStream.range(0, 50).forEach(i -> queue.request(id("slow")));
        release.countDown();
        eventually(() -> assertThat(started).containsExactly("slow", "slow"));
        queue.objectChanged(id("last"));
        eventually(() -> assertThat(started).containsExactly("slow", "slow", "last"));
    }

    @Test
    void anEditOrDeletionStopsTheRunningEvaluation() {
        queue.request(id("slow"));
        eventually(() -> assertThat(started).containsExactly("slow"));
        queue.restart(id("slow"));
        eventually(() -> assertThat(started).containsExactly("slow", "stopped", "slow"));
    }

    @Test
    void anEvaluationThatNeverEndsIsStopped() {
        queue.start(this::evaluate, Duration.ofMillis(1));
        queue.request(id("slow"));
        eventually(() -> assertThat(started).containsExactly("slow", "overdue"));
    }

    @Test
    void stuckPoliciesHoldUpNoOther() {
        IntStream.range(0, 6).forEach(i -> queue.request(id("slow" + i)));
        queue.request(id("quick"));
        eventually(() -> assertThat(started).hasSize(7).contains("quick"));
    }
}
