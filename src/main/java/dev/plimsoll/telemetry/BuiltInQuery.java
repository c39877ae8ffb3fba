package dev.plimsoll.telemetry;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.runtime.watch.Watch;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** A node's CPU or memory use from metrics.k8s.io, in percent of its real allocatable. */
record BuiltInQuery(String resource, Watch<NodeInfo> nodes) implements Query {
    @Override
    public String source() {
        return "metrics.k8s.io";
    }

    @Override
    public PodEffect perPod() {
        return resource.equals("cpu") ? PodEffect.CPU_REQUESTS : PodEffect.MEMORY_REQUESTS;
    }

    @Override
    public Fetched fetch(Round round) {
        return new Fetched(round.usage().stream().map(this::sample).toList());
    }

    private Sample sample(NodeUsage usage) {
        Size real = nodes.get(usage.node()).map(NodeInfo::real).orElse(Size.ZERO);
        BigDecimal whole = resource.equals("cpu")
                ? BigDecimal.valueOf(real.cpuMillis(), 3)
                : BigDecimal.valueOf(real.memoryBytes());
        BigDecimal percent = Quantities.parse(resource.equals("cpu") ? usage.cpu() : usage.memory())
                .filter(used -> whole.signum() > 0)
                .map(used -> used.movePointRight(2).divide(whole, 9, RoundingMode.UP))
                .orElse(null);
        return new Sample(usage.node(), percent, usage.takenAt());
    }
}
