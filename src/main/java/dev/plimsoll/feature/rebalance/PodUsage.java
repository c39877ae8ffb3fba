package dev.plimsoll.feature.rebalance;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** What pods use, from metrics.k8s.io. It is asked only about the pods on hot nodes. */
@ApplicationScoped
class PodUsage {
    private static final Logger LOG = Logger.getLogger(PodUsage.class);
    private static final ResourceType POD_METRICS =
            new ResourceType("metrics.k8s.io", "v1beta1", "PodMetrics", "pods", true);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private static final int PERIODS_BETWEEN_QUESTIONS = 12;

    private record Answer(Optional<Size> usage, Instant at) {}

    private final Api api;
    private final Clock clock;
    private final Duration askAgainAfter;
    private final Cache<String, Answer> byUid;

    PodUsage(Api api, Settings settings, Clock clock) {
        this.api = api;
        this.clock = clock;
        askAgainAfter = settings.period().multipliedBy(PERIODS_BETWEEN_QUESTIONS);
        byUid = CacheBuilder.newBuilder()
                .maximumSize(20_000)
                .expireAfterWrite(askAgainAfter.plus(settings.maxMetricAge()))
                .build();
    }

    boolean asked(PodInfo pod) {
        return byUid.getIfPresent(pod.uid()) != null;
    }

    Optional<Size> of(PodInfo pod) {
        return Optional.ofNullable(byUid.getIfPresent(pod.uid())).flatMap(Answer::usage);
    }

    /** Blocks for a short while, and leaves the pods that it does not reach to the next call. */
    void measure(List<PodInfo> pods) {
        Instant start = clock.instant();
        boolean failing = false;
        for (PodInfo pod : pods) {
            Answer last = byUid.getIfPresent(pod.uid());
            if (last != null && last.at.plus(askAgainAfter).isAfter(start)) {
                continue;
            } else if (!failing && clock.instant().isAfter(start.plus(TIMEOUT))) {
                return;
            }
            Optional<Size> usage = Optional.empty();
            try {
                usage = failing ? usage : fetch(pod);
            } catch (ApiException e) {
                LOG.debugf("no usage of %s: %s", pod.ref(), e.getMessage());
                failing = !e.notFound();
            }
            byUid.put(pod.uid(), new Answer(usage, start));
        }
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
