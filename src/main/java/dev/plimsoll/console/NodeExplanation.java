package dev.plimsoll.console;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@RegisterForReflection
@Schema(description = "What was decided for a node, and why.")
public record NodeExplanation(
        NodeSummary node,
        List<Measurement> readings,

        @Schema(description = "Empty if overcommit leaves the node alone.")
        List<Ratio> ratios,

        @Schema(description = "Plimsoll's labels and taint.")
        List<NodeMark> marks,

        List<Admittance> policies,

        @Schema(description = "What each Rebalancer makes of it.")
        List<String> rebalancing,

        @Schema(description = "The pods on it, each as namespace/name.")
        List<String> pods,

        List<Decision> decisions) {

    public record Measurement(
            String metric,

            @Schema(description = "The last value, even if it has expired.") @Nullable
            BigDecimal value,

            @Nullable Long ageSeconds,

            @Schema(description = "Whether decisions use it.")
            boolean fresh,

            @Schema(description = "Where it comes from, or why it is not fresh.")
            String note) {}

    public record Ratio(
            @Schema(enumeration = {"cpu", "memory"}) String resource,
            BigDecimal ratio,

            @Schema(description = "What keeps it from being higher, as a stable word.")
            String limit,

            @Schema(description = "What the node is to advertise, in millicores or bytes.")
            long allocatable,

            String explanation) {}

    public record NodeMark(
            String mark,

            @Schema(description = "Whether the node carries it now.")
            boolean present,

            @Schema(description = "The rule behind it.") String reason) {}

    @Schema(description = "Whether a TASPolicy lets its pods onto the node.")
    public record Admittance(
            String policy,

            @Schema(description = "Absent if it does.") @Nullable
            String rejection,

            @Schema(description = "What that rests on. Pods that were just placed count before a reading shows them.")
            List<PodExplanation.Figure> readings) {}
}
