package dev.plimsoll.savings.report;

import dev.plimsoll.model.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** An amount in the units of a report, to three decimals. */
@RegisterForReflection
public record CpuAndMemory(double cpuCores, double memoryGiB) {
    public static CpuAndMemory of(Size size) {
        return new CpuAndMemory(
                size.cpuMillis() / 1000.0, Math.round(size.memoryBytes() * 1000.0 / (1L << 30)) / 1000.0);
    }
}
