package dev.plimsoll.runtime.loop;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.runtime.config.Settings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ControlLoopTest {
    private final AtomicInteger passes = new AtomicInteger();
    private ControlLoop loop;

    @AfterEach
    void stop() {
        if (loop != null) {
            loop.stop();
        }
    }

    @Test
    void aLoopOutlivesBugsDeepInputAndOneShortageOfMemory() {
        run(pass -> {
            switch (pass) {
                case 1 -> throw new IllegalStateException("a bug");
                case 2 -> throw new StackOverflowError();
                case 3 -> throw new OutOfMemoryError();
                default -> {}
            }
        });

        eventually(() -> assertThat(passes).hasValueGreaterThan(4));
        assertThat(loop.dead()).isFalse();
    }

    @Test
    void aLoopThatStaysOutOfMemoryIsDead() {
        run(pass -> {
            throw new OutOfMemoryError();
        });

        eventually(() -> assertThat(loop.dead()).isTrue());
        assertThat(passes).hasValue(5);
    }

    @Test
    void anyOtherErrorIsNoticedAtOnce() {
        run(pass -> {
            throw new NoClassDefFoundError("in a loop");
        });

        eventually(() -> assertThat(loop.dead()).isTrue());
        assertThat(passes).hasValue(1);
    }

    @Test
    void soIsOneInATimersTask() {
        Error error = new NoClassDefFoundError("in the lease's timer");
        ScheduledExecutorService timer = Threads.timer("test");

        timer.execute(() -> {
            throw error;
        });

        eventually(() -> assertThat(Threads.fatalError()).contains(error));
        timer.shutdown();
    }

    private void run(IntConsumer pass) {
        Controller controller = new Controller() {
            @Override
            public String name() {
                return "test";
            }

            @Override
            public boolean enabled(Settings settings) {
                return true;
            }

            @Override
            public void start(Runnable wake) {}

            @Override
            public Optional<String> waitingFor() {
                return Optional.empty();
            }

            @Override
            public void reconcile() {
                loop.wake();
                pass.accept(passes.incrementAndGet());
            }
        };
        loop = new ControlLoop(controller, () -> true, new SimpleMeterRegistry());
        loop.start();
    }
}
