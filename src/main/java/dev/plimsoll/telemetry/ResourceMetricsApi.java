package dev.plimsoll.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.runtime.kube.Api;
import io.quarkus.runtime.annotations.RegisterForReflection;
import jakarta.annotation.Priority;
import jakarta.inject.Singleton;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node's CPU and memory use from metrics.k8s.io, in percent of its real allocatable. */
@Singleton
@Priority(20)
record ResourceMetricsApi(Api api, TelemetryOptions options) implements MetricProvider {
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
    public Optional<MetricQuery> query(String metric) {
        return Metric.isBuiltIn(metric)
                ? Optional.of(new UsageQuery(this, metric.equals(Metric.CPU_PERCENT)))
                : Optional.empty();
    }

    private Reply get() {
        return api.get("/apis/metrics.k8s.io/v1beta1/nodes", Reply.class, options.timeout());
    }

    private record UsageQuery(ResourceMetricsApi server, boolean cpu) implements MetricQuery {
        @Override
        public String source() {
            return "metrics.k8s.io";
        }

        @Override
        public PodEffect perPod() {
            return cpu ? PodEffect.CPU_REQUESTS : PodEffect.MEMORY_REQUESTS;
        }

        @Override
        public boolean sharesRequest() {
            return true;
        }

        @Override
        public QueryResult fetch(RefreshRound round) {
            // Times are in whole seconds, so thousands of nodes share a few.
            Map<String, @Nullable Instant> times = new HashMap<>();
            List<Sample> samples = new ArrayList<>();
            for (Item item :
                    requireNonNullElse(round.once(Reply.class, server::get).items(), List.<Item>of())) {
                if (item != null) {
                    String node = item.metadata() == null
                            ? ""
                            : requireNonNullElse(item.metadata().name(), "");
                    Size real =
                            round.directory().named(node).map(NodeInfo::real).orElse(Size.ZERO);
                    samples.add(new Sample(
                            node,
                            item.usage() == null ? null : percent(item.usage(), real),
                            times.computeIfAbsent(requireNonNullElse(item.timestamp(), ""), Sample::time)));
                }
            }
            return new QueryResult(samples, "");
        }

        private @Nullable BigDecimal percent(Usage usage, Size real) {
            BigDecimal whole = cpu ? BigDecimal.valueOf(real.cpuMillis(), 3) : BigDecimal.valueOf(real.memoryBytes());
            return Quantities.parse(cpu ? usage.cpu() : usage.memory())
                    .filter(used -> whole.signum() > 0)
                    .map(used -> used.movePointRight(2).divide(whole, 9, RoundingMode.UP))
                    .orElse(null);
        }
    }
}
