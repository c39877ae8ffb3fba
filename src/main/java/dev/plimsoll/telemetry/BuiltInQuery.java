package dev.plimsoll.telemetry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.Quantities;
import dev.plimsoll.cluster.Size;
import dev.plimsoll.cluster.Watch;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;

/** A node's CPU or memory use from metrics.k8s.io, in percent of its real allocatable. */
record BuiltInQuery(String resource, Api api, Watch<NodeInfo> nodes, Duration timeout) implements Query {
    @Override
    public String source() {
        return "metrics.k8s.io";
    }

    @Override
    public PodEffect perPod() {
        return resource.equals("cpu") ? PodEffect.CPU_REQUESTS : PodEffect.MEMORY_REQUESTS;
    }

    @Override
    public List<Sample> fetch() {
        return api.get("/apis/metrics.k8s.io/v1beta1/nodes", timeout)
                .path("items")
                .valueStream()
                .map(this::sample)
                .toList();
    }

    private Sample sample(JsonNode item) {
        String node = item.at("/metadata/name").asText();
        Size real = nodes.get(node).map(NodeInfo::real).orElse(Size.ZERO);
        BigDecimal whole = resource.equals("cpu")
                ? BigDecimal.valueOf(real.cpuMillis(), 3)
                : BigDecimal.valueOf(real.memoryBytes());
        BigDecimal percent = Quantities.parse(item.path("usage").path(resource).asText())
                .filter(used -> used.signum() >= 0 && whole.signum() > 0)
                .map(used -> used.movePointRight(2).divide(whole, 9, RoundingMode.UP))
                .orElse(null);
        return new Sample(node, percent, Sample.time(item.path("timestamp")));
    }
}
