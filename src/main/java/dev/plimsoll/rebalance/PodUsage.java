package dev.plimsoll.rebalance;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Size;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/** What pods use, from metrics.k8s.io. It is asked only about pods that are about to be evicted. */
@ApplicationScoped
class PodUsage {
    private static final Logger LOG = Logger.getLogger(PodUsage.class);
    private static final ResourceType POD_METRICS =
            new ResourceType("metrics.k8s.io", "v1beta1", "PodMetrics", "pods", true);
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final Api api;
    private final Cache<String, Optional<Size>> byUid;

    PodUsage(Api api, Settings settings) {
        this.api = api;
        byUid = CacheBuilder.newBuilder()
                .maximumSize(20_000)
                .expireAfterWrite(settings.period().multipliedBy(12))
                .build();
    }

    Optional<Size> of(PodInfo pod) {
        return requireNonNullElse(byUid.getIfPresent(pod.uid()), Optional.empty());
    }

    /** Blocks. A pod that cannot be measured is judged by its requests. */
    void measure(List<PodInfo> pods) {
        for (PodInfo pod : pods) {
            try {
                if (byUid.asMap().putIfAbsent(pod.uid(), Optional.empty()) == null) {
                    byUid.put(pod.uid(), fetch(pod));
                }
            } catch (ApiException e) {
                LOG.debugf("no usage of %s: %s", pod.ref(), e.getMessage());
                if (!e.notFound()) {
                    return;
                }
            }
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
