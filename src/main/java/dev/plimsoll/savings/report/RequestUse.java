package dev.plimsoll.savings.report;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the pods of a workload, or of a namespace, request and use together.
 *
 * @param kind and {@code name}: absent for a namespace
 * @param peakUse absent, as are the two that follow from it, with less than a day of history
 * @param unused requested, and not used even at the peak
 * @param leftAlone why it keeps its requests, or some of them
 */
@RegisterForReflection
public record RequestUse(
        String namespace,
        @Nullable String kind,
        @Nullable String name,
        int pods,
        CpuAndMemory requested,
        @Nullable CpuAndMemory peakUse,
        @Nullable CpuAndMemory unused,
        @Nullable CpuAndMemory aboveRequests,
        List<String> leftAlone) {
    String title() {
        return name == null ? namespace : kind + " " + namespace + "/" + name;
    }
}
