package dev.plimsoll.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.runtime.kube.Api;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What metrics.k8s.io says of one node. */
record NodeUsage(
        String node,
        @Nullable String cpu,
        @Nullable String memory,
        @Nullable Instant takenAt) {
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

    static List<NodeUsage> fetch(Api api, Duration timeout) {
        Reply reply = api.get("/apis/metrics.k8s.io/v1beta1/nodes", Reply.class, timeout);
        // Times are in whole seconds, so thousands of nodes share a few.
        Map<String, @Nullable Instant> times = new HashMap<>();
        return requireNonNullElse(reply.items(), List.<Item>of()).stream()
                .filter(Objects::nonNull)
                .map(item -> of(item, times.computeIfAbsent(requireNonNullElse(item.timestamp(), ""), Sample::time)))
                .toList();
    }

    private static NodeUsage of(Item item, @Nullable Instant takenAt) {
        Metadata metadata = requireNonNullElse(item.metadata(), new Metadata(null));
        Usage usage = requireNonNullElse(item.usage(), new Usage(null, null));
        return new NodeUsage(requireNonNullElse(metadata.name(), ""), usage.cpu(), usage.memory(), takenAt);
    }
}
