package dev.plimsoll.applyset.verbs;

import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Retry;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What an ensurer or destroyer works through; it need not be the query's connection.
 *
 * @param api for the reads that waiting needs
 * @param writer runs one step
 * @param patience the limit of each wait
 * @param awaitDeletions whether one stage of a removal must be gone, finalizers and all, before the next is touched
 * @param progress told of each object once it is dealt with
 */
public record Client(
        Api api, Function<Step, Outcome> writer, Duration patience, boolean awaitDeletions, Consumer<Change> progress) {
    /** The server's own caches take a moment to see a new policy, definition or role. */
    public static final Duration CACHE_LAG = Duration.ofSeconds(10);

    /** For a command, which writes directly. */
    public static Client direct(Api api, Duration patience, Consumer<Change> progress) {
        return new Client(api, new StepRunner(api)::run, patience, true, progress);
    }

    public Client awaitingDeletions(boolean await) {
        return new Client(api, writer, patience, await, progress);
    }

    /** For a write that was refused. */
    public Retry retry(Duration limit) {
        return Retry.every(Duration.ofMillis(500), limit);
    }

    public Waits waits() {
        return new Waits(api, patience);
    }
}
