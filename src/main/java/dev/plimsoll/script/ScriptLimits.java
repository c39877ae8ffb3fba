package dev.plimsoll.script;

import java.time.Duration;

/**
 * What one call of a script or rule may take.
 *
 * @param time elapsed time
 * @param memoryBytes what the script holds at once, by estimate; garbage does not count
 */
public record ScriptLimits(Duration time, long memoryBytes) {
    public static final ScriptLimits DEFAULT = new ScriptLimits(Duration.ofSeconds(2), 64L << 20);
}
