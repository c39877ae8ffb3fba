package dev.plimsoll.cluster;

import com.google.common.math.LongMath;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a pod takes of a node, counted as the kubelet and the scheduler do: millicores for CPU, else whole units. */
final class PodRequests {
    private PodRequests() {}

    static Map<String, Long> of(PodSpec spec, PodStatus status) {
        Map<String, Long> running = new HashMap<>();
        Map<String, Long> startupPeak = new HashMap<>();
        for (Container init : Compact.list(spec.getInitContainers())) {
            Map<String, Long> during = new HashMap<>(running);
            add(during, held(init, status.getInitContainerStatuses()));
            raise(startupPeak, during);
            if (sidecar(init)) {
                running = during;
            }
        }
        for (Container container : Compact.list(spec.getContainers())) {
            add(running, held(container, status.getContainerStatuses()));
        }
        raise(running, startupPeak);
        // Requests of the pod as a whole replace its containers' total.
        running.putAll(requests(spec.getResources()));
        add(running, amounts(spec.getOverhead()));
        return Map.copyOf(running);
    }

    /** Whether an init container goes on running beside the others. */
    static boolean sidecar(Container init) {
        return "Always".equals(init.getRestartPolicy());
    }

    /** During an in-place resize a container holds the larger of its old and new requests. */
    private static Map<String, Long> held(Container container, @Nullable List<ContainerStatus> statuses) {
        Map<String, Long> held = requests(container.getResources());
        for (ContainerStatus status : Compact.list(statuses)) {
            if (Objects.equals(status.getName(), container.getName())) {
                raise(held, requests(status.getResources()));
                raise(held, amounts(status.getAllocatedResources()));
            }
        }
        return held;
    }

    private static Map<String, Long> requests(@Nullable ResourceRequirements resources) {
        return amounts(resources == null ? null : resources.getRequests());
    }

    private static Map<String, Long> amounts(@Nullable Map<String, Quantity> quantities) {
        Map<String, Long> amounts = new HashMap<>();
        if (quantities != null) {
            quantities.forEach((resource, quantity) -> amounts.put(
                    resource,
                    resource.equals("cpu")
                            ? Quantities.millis(String.valueOf(quantity))
                            : Quantities.units(String.valueOf(quantity))));
        }
        return amounts;
    }

    private static void add(Map<String, Long> total, Map<String, Long> more) {
        more.forEach((resource, amount) -> total.merge(resource, amount, LongMath::saturatedAdd));
    }

    private static void raise(Map<String, Long> peak, Map<String, Long> other) {
        other.forEach((resource, amount) -> peak.merge(resource, amount, Math::max));
    }
}
