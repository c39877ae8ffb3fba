package dev.plimsoll.runtime.http;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * The bytes that a group of routes may hold for its callers. When they run out, whoever has kept the most waiting for
 * the longest is dropped. Refusing the newcomer would let a few stalled callers shut out all others.
 */
final class Allowance {
    /**
     * Small bodies are the usual ones. They have a reserve, for when large ones that are being judged hold the rest.
     */
    static final int SMALL = 512 * 1024;

    private final long bytes;
    private final long reserve;
    private final LongSupplier nanoTime;
    private final Set<Share> droppable = new HashSet<>();
    private long held;

    Allowance(long bytes, long reserve, LongSupplier nanoTime) {
        this.bytes = bytes;
        this.reserve = reserve;
        this.nanoTime = nanoTime;
    }

    /** {@code onDrop} runs at most once, on any thread and under this object's lock, so it must only hand over. */
    Share open(Runnable onDrop) {
        return new Share(onDrop);
    }

    final class Share {
        private final Runnable onDrop;
        private final long since = nanoTime.getAsLong();
        private long size;
        private boolean closed;

        private Share(Runnable onDrop) {
            this.onDrop = onDrop;
        }

        /** Holds that many bytes in all while waiting for the caller. False if this share has been dropped. */
        boolean await(long total) {
            synchronized (Allowance.this) {
                if (closed) {
                    return false;
                }
                held += total - size;
                size = total;
                droppable.add(this);
                while (!closed && held > bytes + (size > SMALL ? 0 : reserve)) {
                    Share worst = worst();
                    worst.close();
                    worst.onDrop.run();
                }
                return !closed;
            }
        }

        /** Keeps its bytes while Plimsoll works on them, which dropping would not free. False if it is too late. */
        boolean keep() {
            synchronized (Allowance.this) {
                droppable.remove(this);
                return !closed;
            }
        }

        void close() {
            synchronized (Allowance.this) {
                closed = true;
                droppable.remove(this);
                held -= size;
                size = 0;
            }
        }
    }

    private Share worst() {
        long now = nanoTime.getAsLong();
        return droppable.stream()
                .max(Comparator.comparingDouble(share -> share.size * (1.0 + (now - share.since))))
                .orElseThrow();
    }
}
