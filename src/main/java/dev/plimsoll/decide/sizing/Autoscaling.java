package dev.plimsoll.decide.sizing;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Workload;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The autoscalers that depend on pods' requests, or set them. */
public final class Autoscaling {
    private final ImmutableListMultimap<String, HorizontalScaler> horizontal;
    private final ImmutableListMultimap<String, Workload> vertical;

    /** {@code vertical} are the targets of the VerticalPodAutoscalers that act. */
    public Autoscaling(Collection<HorizontalScaler> horizontal, Collection<Workload> vertical) {
        this.horizontal = Multimaps.index(horizontal, scaler -> key(scaler.target()));
        this.vertical = Multimaps.index(vertical, Autoscaling::key);
    }

    /** {@code top} is the pod's top controller. The HPA that KEDA writes is left out where its ScaledObject is known. */
    public List<HorizontalScaler> scalersOf(PodInfo pod, Workload top) {
        List<HorizontalScaler> all = controllers(pod, top)
                .flatMap(controller ->
                        horizontal.get(key(controller)).stream().filter(scaler -> is(controller, scaler.target())))
                .distinct()
                .toList();
        return all.stream()
                .filter(scaler -> all.stream()
                        .noneMatch(other -> other.keda() && other.name().equals(scaler.controller())))
                .toList();
    }

    public boolean underVpa(PodInfo pod, Workload top) {
        return controllers(pod, top)
                .anyMatch(controller ->
                        vertical.get(key(controller)).stream().anyMatch(target -> is(controller, target)));
    }

    /** A ReplicaSet whose own owner is not known is named after it, as those of Argo's Rollouts are. Its kind is empty. */
    private static Stream<Workload> controllers(PodInfo pod, Workload top) {
        PodInfo.Owner owner = pod.owner();
        if (owner == null) {
            return Stream.empty();
        }
        Workload guessed = top.kind().equals("ReplicaSet")
                ? new Workload(
                        "",
                        top.namespace(),
                        top.name().substring(0, Math.max(0, top.name().lastIndexOf('-'))))
                : top;
        return Stream.of(
                new Workload(owner.kind(), pod.namespace(), owner.name()),
                pod.workload().orElseThrow(),
                top,
                guessed);
    }

    private static boolean is(Workload controller, Workload target) {
        return controller.kind().isEmpty() || controller.kind().equalsIgnoreCase(target.kind());
    }

    private static String key(Workload workload) {
        return workload.namespace() + "/" + workload.name();
    }
}
