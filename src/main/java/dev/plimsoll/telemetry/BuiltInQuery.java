package dev.plimsoll.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.Quantities;
import dev.plimsoll.cluster.Size;
import dev.plimsoll.cluster.Watch;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A node's CPU or memory use from metrics.k8s.io, in percent of its real allocatable. */
record BuiltInQuery(String resource, Api api, Watch<NodeInfo> nodes, Duration timeout) implements Query {
    @RegisterForReflection
    record Reply(@Nullable List<@Nullable Item> items) {}

    @RegisterForReflection
    record Item(
            @Nullable Metadata metadata,
            @Nullable String timestamp,
            @Nullable Usage usage) {}

    @RegisterForReflection
    record Metadata(@Nullable String name) {}

    @RegisterForReflection
    record Usage(@Nullable String cpu, @Nullable String memory) {}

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
        Reply reply = api.get("/apis/metrics.k8s.io/v1beta1/nodes", Reply.class, timeout);
        return requireNonNullElse(reply.items(), List.<Item>of()).stream()
                .filter(Objects::nonNull)
                .map(this::sample)
                .toList();
    }

    private Sample sample(Item item) {
        String node = item.metadata() == null
                ? ""
                : requireNonNullElse(item.metadata().name(), "");
        Usage usage = requireNonNullElse(item.usage(), new Usage(null, null));
        Size real = nodes.get(node).map(NodeInfo::real).orElse(Size.ZERO);
        BigDecimal whole = resource.equals("cpu")
                ? BigDecimal.valueOf(real.cpuMillis(), 3)
                : BigDecimal.valueOf(real.memoryBytes());
        BigDecimal percent = Quantities.parse(resource.equals("cpu") ? usage.cpu() : usage.memory())
                .filter(used -> used.signum() >= 0 && whole.signum() > 0)
                .map(used -> used.movePointRight(2).divide(whole, 9, RoundingMode.UP))
                .orElse(null);
        return new Sample(node, percent, Sample.time(requireNonNullElse(item.timestamp(), "")));
    }
}
