package dev.plimsoll.script;

import dev.plimsoll.model.text.Durations;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The time and memory that one call has left. It belongs to one thread. */
public final class CallBudget implements AutoCloseable {
    private static final int STEPS_BETWEEN_CLOCK_READS = 64;
    private static final int LARGE_BYTES = 1 << 16;
    private static final String INTERRUPTED = "interrupted";

    private final ScriptLimits limits;
    private final LongSupplier reachable;
    private @Nullable Semaphore slot;
    private @Nullable ScriptException exceeded;
    private long started = System.nanoTime();
    private long granted;
    private int steps;
    private long live;
    private long fresh;
    private long reserved;

    /** {@code reachable} measures the live memory. It is asked only when the limit might have been passed. */
    public CallBudget(ScriptLimits limits, LongSupplier reachable) {
        this.limits = limits;
        this.reachable = reachable;
        granted = Math.min(limits.memoryBytes(), ScriptMemory.WITHOUT_SLOT);
    }

    /** Every loop whose length a script controls calls this. */
    public void step() {
        if (++steps >= STEPS_BETWEEN_CLOCK_READS) {
            checkTime();
        }
    }

    /** One call on a large string takes as long as many steps. */
    private void work(long bytes) {
        if (bytes >= LARGE_BYTES) {
            checkTime();
        }
    }

    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    /** For after a step that may have been long. An interrupt stops the call too. */
    public void checkTime() {
        steps = 0;
        rethrow();
        if (System.nanoTime() - started > limits.time().toNanos()) {
            throw exceed("stopped at the time limit of " + Durations.format(limits.time()) + " (--script-timeout)");
        }
        if (Thread.currentThread().isInterrupted()) {
            throw exceed(INTERRUPTED);
        }
    }

    /** Remembers a limit that was reached, as CEL's {@code ||} and {@code &&} can swallow what is thrown. */
    public ScriptException exceed(String reason) {
        exceeded = ScriptException.limit(0, reason);
        return exceeded;
    }

    /** Throws if a limit has been reached. */
    public void rethrow() {
        if (exceeded != null) {
            throw exceeded;
        }
    }

    /** Java's own {@code indexOf} can take the product of the two lengths, and cannot be stopped. */
    public int indexOf(String text, String part, int from) {
        for (int at = from; at <= text.length() - part.length(); at++) {
            step();
            if (text.startsWith(part, at)) {
                return at;
            }
        }
        return -1;
    }

    /** Announces memory that will be reachable. Call it before allocating. */
    public void allocate(long bytes) {
        fresh += bytes;
        work(bytes);
        check(bytes);
    }

    /** Announces memory that cannot be measured, such as a library call's buffer. It counts until released. */
    public void reserve(long bytes) {
        reserved += bytes;
        work(bytes);
        check(0);
    }

    public long reserved() {
        return reserved;
    }

    /** What was reserved since the mark is by now either garbage or reachable. */
    public void releaseTo(long mark) {
        fresh += reserved - mark;
        reserved = mark;
    }

    public long estimate() {
        return live + fresh + reserved;
    }

    private void check(long pending) {
        step();
        if (estimate() <= granted) {
            return;
        }
        // A script that lives just under the limit must not pay for a measurement at each allocation.
        if (fresh < granted / 16 && live + reserved <= granted) {
            return;
        }
        live = reachable.getAsLong() + pending;
        fresh = 0;
        long limit = limits.memoryBytes();
        if (live + reserved > limit) {
            String size = limit % (1 << 20) == 0 ? (limit >> 20) + "Mi" : limit + " bytes";
            throw exceed("stopped at the memory limit of " + size + " (--script-memory)");
        }
        while (granted < limit && live + reserved > granted * 3 / 4) {
            take(limits.shared().above(granted));
        }
    }

    private void take(ScriptMemory.Slots larger) {
        long since = System.nanoTime();
        try {
            larger.free().acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw exceed(INTERRUPTED);
        }
        // The wait is other scripts' doing, and must not fail this one.
        started += System.nanoTime() - since;
        close();
        slot = larger.free();
        granted = larger.bytes();
    }

    /** Gives its share of the memory back. */
    @Override
    public void close() {
        if (slot != null) {
            slot.release();
            slot = null;
        }
    }
}
