package dev.plimsoll.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.explanation.RecentDecision;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bounds the memory for recent decisions, as whoever may create Events can give them Plimsoll's label. */
final class EventBudget {
    private static final int BYTES_PER_RECORD = 400;

    private final long limit;
    private final AtomicLong used = new AtomicLong();

    EventBudget(long limit) {
        this.limit = limit;
    }

    /** Null while there is no room. */
    @Nullable
    RecentDecision admit(JsonNode event) {
        return full() ? null : RecentDecision.of(event);
    }

    void changed(@Nullable RecentDecision before, @Nullable RecentDecision after) {
        used.addAndGet(size(after) - size(before));
    }

    boolean full() {
        return used.get() >= limit;
    }

    private static long size(@Nullable RecentDecision decision) {
        return decision == null
                ? 0
                : BYTES_PER_RECORD + 2L * decision.toString().length();
    }
}
