package dev.plimsoll.script;

import java.time.Duration;

/**
 * What one call of a script or rule may take.
 *
 * @param time elapsed time, without any wait for shared memory
 * @param memoryBytes what the script holds at once, by estimate; garbage does not count
 * @param shared where all calls under these limits get that memory
 */
public record ScriptLimits(Duration time, long memoryBytes, ScriptMemory shared) {
    public ScriptLimits(Duration time, long memoryBytes) {
        this(
                time,
                memoryBytes,
                new ScriptMemory(memoryBytes, Runtime.getRuntime().maxMemory()));
    }

    /** For a call that does the work of several. */
    public ScriptLimits timesAsLong(long factor) {
        return new ScriptLimits(time.multipliedBy(factor), memoryBytes, shared);
    }
}
