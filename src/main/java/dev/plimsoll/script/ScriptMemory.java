package dev.plimsoll.script;

import java.util.concurrent.Semaphore;

/**
 * The memory that all running scripts share. A call starts with a little, which is all that most need, so it never waits
 * for a greedy one. To grow it queues for one of a few medium slots, and then for a large one. A call waits only for a
 * larger slot than it holds, and the holder of a large one waits for nothing, so none waits for ever.
 */
public final class ScriptMemory {
    /** What a call may hold without a slot. The number of threads bounds the sum. */
    static final long WITHOUT_SLOT = 512 << 10;

    private static final long MEDIUM = 8 << 20;
    private static final int HEAP_PER_MEDIUM_BYTE = 20;
    private static final int HEAP_PER_LARGE_BYTE = 6;

    /** Slots of one size, given out in the order in which they were asked for. */
    record Slots(long bytes, Semaphore free) {
        static Slots within(long total, long bytes) {
            return new Slots(bytes, new Semaphore((int) Math.max(1, Math.min(total / bytes, 1024)), true));
        }
    }

    private final Slots medium;
    private final Slots large;

    /** For calls of at most {@code perCall} bytes. One call can always reach that, however small the heap. */
    public ScriptMemory(long perCall, long heap) {
        medium = Slots.within(heap / HEAP_PER_MEDIUM_BYTE, Math.min(MEDIUM, perCall));
        large = Slots.within(heap / HEAP_PER_LARGE_BYTE, perCall);
    }

    Slots above(long bytes) {
        return bytes < medium.bytes() ? medium : large;
    }
}
