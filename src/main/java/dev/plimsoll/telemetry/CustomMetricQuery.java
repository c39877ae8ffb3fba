package dev.plimsoll.telemetry;

import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.runtime.kube.Api;
import java.time.Duration;
import java.util.Set;

/** A node metric from the custom metrics API. The version is discovered each round, as adapters get replaced. */
record CustomMetricQuery(String metric, Api api, Duration timeout) implements Query {
    static final String GROUP = "custom.metrics.k8s.io";
    private static final Set<String> VERSIONS = Set.of("v1beta2", "v1beta1");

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
    public Fetched fetch(Round round) {
        String version = round.customMetricsVersions().stream()
                .filter(VERSIONS::contains)
                .findFirst()
                .orElseThrow(() -> new SourceException("not served, and no MetricSource defines " + metric));
        return new Fetched(api.get(
                        "/apis/" + GROUP + "/" + version + "/nodes/%2A/" + ResourceType.segment(metric), timeout)
                .path("items")
                .valueStream()
                .map(item -> new Sample(
                        item.at("/describedObject/name").asText(),
                        Quantities.parse(item.path("value").asText()).orElse(null),
                        Sample.time(item.path("timestamp").asText())))
                .toList());
    }
}
