package dev.plimsoll.decide.sizing;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;

import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.decide.packing.PackingConfig;
import dev.plimsoll.model.ContainerResources;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.UsageHistory;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The sizes in force.
 *
 * @param sizes by workload and container. An amount of 0 has no size, and stays as its owner wrote it
 * @param reviewedHour the hour in which they were last worked out from the whole week
 * @param checked the history that was last searched for use above them
 */
public record SizingState(Map<Workload, Map<String, Size>> sizes, long reviewedHour, UsageHistory checked) {
    public static final SizingState EMPTY = new SizingState(Map.of(), Long.MIN_VALUE, UsageHistory.EMPTY);

    private static final int CRITICAL_PRIORITY = 2_000_000_000;

    SizingState with(Map<Workload, Map<String, Size>> changed, UsageHistory history) {
        if (changed.isEmpty()) {
            return new SizingState(sizes, reviewedHour, history);
        }
        Map<Workload, Map<String, Size>> all = new HashMap<>(sizes);
        changed.forEach((workload, containers) -> all.put(workload, Map.copyOf(containers)));
        return new SizingState(Collections.unmodifiableMap(all), reviewedHour, history);
    }

    /** What gives the pod its size, if it lacks it. A new pod gets the same at admission. */
    public Optional<ResizePod> resize(UsageHistory history, PackingConfig config, PodInfo pod) {
        Map<String, Size> known = sizes.get(history.workloadOf(pod));
        if (known == null || pod.terminating() || whyLeftAlone(config, pod).isPresent()) {
            return Optional.empty();
        }
        Map<String, Size> changes = new HashMap<>();
        for (ContainerResources container : pod.shape().containers()) {
            Size size = known.getOrDefault(container.name(), Size.ZERO);
            Size wanted =
                    new Size(request(config, pod, container, size, CPU), request(config, pod, container, size, MEMORY));
            if (!wanted.equals(container.requests())) {
                changes.put(container.name(), wanted);
            }
        }
        return changes.isEmpty()
                ? Optional.empty()
                : Optional.of(new ResizePod(pod, Map.copyOf(changes), "its workload's week of use gives this size"));
    }

    /** Why the pod keeps its requests whatever it uses. */
    public static Optional<String> whyLeftAlone(PackingConfig config, PodInfo pod) {
        PodShape shape = pod.shape();
        if (config.isProtected(pod)) {
            return Optional.of("it is protected");
        } else if (shape.guaranteed()) {
            return Optional.of("it is Guaranteed");
        } else if (shape.priority() >= CRITICAL_PRIORITY
                || shape.priorityClassName().startsWith("system-")) {
            return Optional.of("it is system-critical");
        } else if (pod.namespace().startsWith("kube-") || pod.ownedBy("Node")) {
            return Optional.of("it is part of the system");
        }
        return shape.tooComplex() ? Optional.of("its spec is too large to check") : Optional.empty();
    }

    /** The QoS class must stay, so a request that was never set is not, and none is raised to its limit. */
    private static long request(
            PackingConfig config, PodInfo pod, ContainerResources container, Size size, ResourceName resource) {
        long present = resource.of(container.requests());
        long limit = resource.of(container.limits());
        long wanted = resource.of(size);
        if (present == 0 || wanted == 0 || !config.maySize().test(pod, resource)) {
            return present;
        }
        return limit == 0 ? wanted : Math.min(wanted, Math.max(present, limit - SizeTargets.unit(resource)));
    }
}
