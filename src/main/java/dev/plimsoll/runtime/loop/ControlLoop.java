package dev.plimsoll.runtime.loop;

import dev.plimsoll.runtime.kube.ApiException;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;

/** Runs one controller's passes on its own thread, so that a slow feature delays no other. */
final class ControlLoop {
    private static final Logger LOG = Logger.getLogger(ControlLoop.class);
    private static final long SHORTEST_REST_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Then the loop dies, and with it liveness: the heap is held by something that only a restart frees. */
    private static final int MOST_OUT_OF_MEMORY_PASSES = 5;

    private final Controller controller;
    private final BooleanSupplier leading;
    private final Timer passes;
    private final Counter failures;
    private final Semaphore wakes = new Semaphore(1);
    private final Thread thread;
    private int outOfMemoryPasses;

    ControlLoop(Controller controller, BooleanSupplier leading, MeterRegistry meters) {
        this.controller = controller;
        this.leading = leading;
        passes = meters.timer("plimsoll.pass", "controller", controller.name());
        failures = meters.counter("plimsoll.pass.failures", "controller", controller.name());
        thread = Threads.named(controller.name()).newThread(this::run);
    }

    Controller controller() {
        return controller;
    }

    void start() {
        thread.start();
    }

    boolean dead() {
        return thread.getState() == Thread.State.TERMINATED;
    }

    void wake() {
        if (wakes.availablePermits() == 0) {
            wakes.release();
        }
    }

    void stop() {
        thread.interrupt();
    }

    private void run() {
        try {
            while (true) {
                wakes.acquire();
                wakes.drainPermits();
                long start = System.nanoTime();
                pass();
                long took = System.nanoTime() - start;
                passes.record(took, TimeUnit.NANOSECONDS);
                // In a busy cluster wakes never stop; resting in proportion leaves the CPU to requests.
                TimeUnit.NANOSECONDS.sleep(Math.min(Math.max(9 * took, SHORTEST_REST_NANOS), LONGEST_REST_NANOS));
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void pass() {
        try {
            controller.observe();
            if (leading.getAsBoolean() && controller.waitingFor().isEmpty()) {
                controller.reconcile();
            }
            outOfMemoryPasses = 0;
        } catch (ApiException e) {
            failures.increment();
            LOG.warnf("%s: %s", controller.name(), e.getMessage());
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            if (e instanceof OutOfMemoryError && ++outOfMemoryPasses == MOST_OUT_OF_MEMORY_PASSES) {
                throw e;
            }
            failures.increment();
            LOG.errorf(e, "%s: the pass failed, and the next will try again", controller.name());
        }
    }
}
