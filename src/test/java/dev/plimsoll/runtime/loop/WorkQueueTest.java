package dev.plimsoll.runtime.loop;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.Backoff;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
    private static final Duration NEVER = Duration.ofDays(1);

    private final List<String> runs = new CopyOnWriteArrayList<>();

    @Test
    void requestsDuringARunBecomeOneMoreRunAndHoldUpNoOtherKey() {
        Semaphore finish = new Semaphore(0);
        try (WorkQueue<String> queue = new WorkQueue<>("test", 2, Backoff.fixed(NEVER), key -> {
            runs.add(key);
            if (key.equals("slow")) {
                finish.acquireUninterruptibly();
            }
        })) {
            queue.add("slow");
            eventually(() -> assertThat(runs).containsExactly("slow"));
            List.of("slow", "slow", "slow", "other").forEach(queue::add);
            eventually(() -> assertThat(runs).containsExactly("slow", "other"));

            finish.release(10);
            eventually(() -> assertThat(finish.availablePermits()).isEqualTo(8));
            queue.add("last");
            eventually(() -> assertThat(runs).containsExactly("slow", "other", "slow", "last"));
        }
    }

    @Test
    void aKeyThatFailsIsRetriedUntilItSucceeds() {
        try (WorkQueue<String> queue = new WorkQueue<>("test", 1, Backoff.fixed(Duration.ofMillis(1)), key -> {
            runs.add(key);
            if (runs.size() < 3) {
                throw new IllegalStateException("not yet");
            }
        })) {
            queue.add("a");
            eventually(() -> {
                assertThat(runs).hasSize(3);
                assertThat(queue.failing("a")).isFalse();
            });
        }
    }

    @Test
    void theSoonerOfTwoRequestsWins() {
        try (WorkQueue<String> queue = new WorkQueue<>("test", 1, Backoff.fixed(NEVER), runs::add)) {
            List.of("added", "hurried", "waiting").forEach(key -> queue.addAfter(key, NEVER));
            queue.add("added");
            queue.addAfter("hurried", Duration.ofMillis(1));
            queue.addAfter("hurried", NEVER);
            eventually(() -> assertThat(runs).contains("added", "hurried").doesNotContain("waiting"));
        }
    }

    @Test
    void noKeyRunsOnTwoThreadsAndNoLastRequestIsLost() {
        AtomicIntegerArray asked = new AtomicIntegerArray(8);
        AtomicIntegerArray seen = new AtomicIntegerArray(8);
        Set<Integer> running = ConcurrentHashMap.newKeySet();
        try (WorkQueue<Integer> queue = new WorkQueue<>("test", 4, Backoff.fixed(NEVER), key -> {
            if (!running.add(key)) {
                runs.add("overlap on " + key);
            }
            seen.set(key, asked.get(key));
            running.remove(key);
        })) {
            new Random(1).ints(20_000, 0, 8).forEach(key -> {
                asked.incrementAndGet(key);
                queue.add(key);
            });
            eventually(() -> assertThat(seen).hasToString(asked.toString()));
            assertThat(runs).isEmpty();
        }
    }
}
