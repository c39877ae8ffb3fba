package dev.plimsoll.script;

import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.ByteSizeConverter;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags of every command that runs scripts. */
public final class ScriptOptions {
    @Option(
            names = "--script-timeout",
            paramLabel = "DURATION",
            description = "How long one call of a Lua script or CEL rule may run (2s).")
    private Duration time = Duration.ofSeconds(2);

    @Option(
            names = "--script-memory",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "How much memory one call of a Lua script or CEL rule may hold (64Mi).")
    private int memoryBytes = 64 << 20;

    /** Calls share memory only if they are given the same result of this. */
    public ScriptLimits limits() {
        if (time.isZero() || time.isNegative()) {
            throw new BadInputException("--script-timeout must be longer than 0s");
        }
        return new ScriptLimits(time, memoryBytes);
    }
}
