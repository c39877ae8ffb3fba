package dev.plimsoll.savings.report;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result, as {@code -o json} gives it. A figure that the history does not support is absent.
 *
 * @param historySource where the use was read: {@code prometheus}, {@code plimsoll} or {@code none}
 * @param historyHours how many hours of the past week it covers
 * @param nodesNeeded of all pools, where one with no figure counts as it is
 * @param namespaces and {@code workloads}: all of them, those that waste most first
 * @param aboveRequests the workloads that use more than they request, the furthest above first
 * @param notes what could not be read, and what follows from that
 */
@RegisterForReflection
public record SavingsReport(
        String cluster,
        String time,
        String historySource,
        int historyHours,
        int nodesNow,
        @Nullable Integer nodesNeeded,
        @Nullable Integer nodesSaved,
        @Nullable BigDecimal monthlySaving,
        List<FurtherSaving> furtherSavings,
        List<PoolSavings> pools,
        List<RequestUse> namespaces,
        List<RequestUse> workloads,
        List<RequestUse> aboveRequests,
        List<String> notes) {}
