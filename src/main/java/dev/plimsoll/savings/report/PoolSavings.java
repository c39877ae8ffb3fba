package dev.plimsoll.savings.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pool's figures. It has either {@code nodesNeeded} or {@code whyNoFigure}.
 *
 * @param label the node label that names it; empty for the nodes that have none
 * @param furtherSavings only those that need fewer nodes
 * @param limits why the needed nodes stay, the most frequent cause first
 * @param peakUse in which a workload with no history counts at its requests
 * @param useNow from metrics.k8s.io, when there is no history
 * @param week the pods' summed use in each hour, the oldest first
 */
@RegisterForReflection
public record PoolSavings(
        String name,
        String label,
        int nodesNow,
        @Nullable Integer nodesNeeded,
        @Nullable Integer nodesSaved,
        List<FurtherSaving> furtherSavings,
        @Nullable String whyNoFigure,
        @Nullable PoolLimit limitedBy,
        List<Staying> limits,
        @Nullable BigDecimal monthlyCost,
        @Nullable BigDecimal monthlySaving,
        CpuAndMemory allocatable,
        CpuAndMemory requested,
        @Nullable CpuAndMemory requestedAfterSizing,
        @Nullable CpuAndMemory peakUse,
        @Nullable CpuAndMemory useNow,
        @JsonIgnore List<CpuAndMemory> week) {
    /** So many nodes stay for one cause. */
    @RegisterForReflection
    public record Staying(PoolLimit limit, int nodes, String example) {}
}
