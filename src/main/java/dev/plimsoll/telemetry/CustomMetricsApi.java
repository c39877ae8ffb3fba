package dev.plimsoll.telemetry;

import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Discovery;
import jakarta.annotation.Priority;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Any other metric of nodes, from the custom metrics API. Its version is discovered each round, as adapters get replaced. */
@Singleton
@Priority(10)
record CustomMetricsApi(Api api, TelemetryOptions options) implements MetricProvider {
    private static final String GROUP = "custom.metrics.k8s.io";
    private static final Set<String> VERSIONS = Set.of("v1beta2", "v1beta1");

    private record Served(List<String> versions) {}

    @Override
    public Optional<MetricQuery> query(String metric) {
        return Optional.of(new NodesQuery(api, options.timeout(), metric));
    }

    private record NodesQuery(Api api, Duration timeout, String metric) implements MetricQuery {
        @Override
        public String source() {
            return GROUP;
        }

        @Override
        public PodEffect perPod() {
            return PodEffect.NONE;
        }

        @Override
        public boolean lastSeriesWins() {
            return true;
        }

        @Override
        public QueryResult fetch(RefreshRound round) {
            String version =
                    round.once(Served.class, () -> new Served(new Discovery(api).versions(GROUP))).versions().stream()
                            .filter(VERSIONS::contains)
                            .findFirst()
                            .orElseThrow(
                                    () -> new SourceException("not served, and no MetricSource defines " + metric));
            String path = "/apis/" + GROUP + "/" + version + "/nodes/%2A/" + ResourceType.segment(metric);
            List<Sample> samples = api.get(path, timeout)
                    .path("items")
                    .valueStream()
                    .map(item -> new Sample(
                            item.at("/describedObject/name").asText(),
                            Quantities.parse(item.path("value").asText()).orElse(null),
                            Sample.time(item.path("timestamp").asText())))
                    .toList();
            return new QueryResult(samples, "");
        }
    }
}
