package dev.plimsoll.telemetry;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodReading;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;

/** Asks metrics.k8s.io what single pods use, and puts the answers into the cluster's snapshots. */
@ApplicationScoped
public class PodUsage {
    private static final Logger LOG = Logger.getLogger(PodUsage.class);
    private static final ResourceType POD_METRICS =
            new ResourceType("metrics.k8s.io", "v1beta1", "PodMetrics", "pods", true);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final int PERIODS_BETWEEN_QUESTIONS = 12;

    private final Api api;
    private final ClusterState cluster;
    private final Clock clock;
    private final Duration askAgainAfter;
    private final Duration forgetAfter;

    PodUsage(Api api, ClusterState cluster, Settings settings, Clock clock) {
        this.api = api;
        this.cluster = cluster;
        this.clock = clock;
        askAgainAfter = settings.period().multipliedBy(PERIODS_BETWEEN_QUESTIONS);
        forgetAfter = askAgainAfter.plus(settings.maxMetricAge());
    }

    /**
     * Call it at every pass, as it also forgets old answers. It blocks for a short while, and leaves the pods that it does
     * not reach to the next call.
     */
    public synchronized void measure(List<PodInfo> pods) {
        Instant start = clock.instant();
        SharedMap<PodReading> readings = cluster.snapshot().podReadings();
        for (Map.Entry<String, PodReading> known : readings.entrySet()) {
            if (known.getValue().askedAt().plus(forgetAfter).isBefore(start)) {
                readings = readings.with(known.getKey(), null);
            }
        }
        boolean failing = false;
        for (PodInfo pod : pods) {
            PodReading last = readings.get(pod.uid());
            if (last != null && last.askedAt().plus(askAgainAfter).isAfter(start)) {
                continue;
            } else if (!failing && clock.instant().isAfter(start.plus(TIMEOUT))) {
                break;
            }
            Optional<Size> usage = Optional.empty();
            try {
                usage = failing ? usage : fetch(pod);
            } catch (ApiException e) {
                LOG.debugf("no usage of %s: %s", pod.ref(), e.getMessage());
                failing = !e.notFound();
            }
            readings = readings.with(pod.uid(), new PodReading(usage, start));
        }
        cluster.setPodReadings(readings);
    }

    private Optional<Size> fetch(PodInfo pod) {
        return api.get(POD_METRICS.named(pod.namespace(), pod.name()).path(), TIMEOUT)
                .path("containers")
                .valueStream()
                .map(container -> Size.of(
                        container.at("/usage/cpu").asText(),
                        container.at("/usage/memory").asText()))
                .reduce(Size::plus);
    }
}
