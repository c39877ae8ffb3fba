package dev.plimsoll.feature.overcommit;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A pod that fits what a node advertises, but not the machine.
 *
 * @param message free of the node's other pods, so that it stays the same as they come and go
 */
record Misfit(PodInfo pod, String reason, String message) {
    /** Why the pod should not join {@code others} on the node. */
    static Optional<Misfit> of(PodInfo pod, NodeInfo node, CpuManagers.Policy cpuManager, Collection<PodInfo> others) {
        return of(pod, node, cpuManager, CpuManagers.exclusiveMillis(others));
    }

    /** Among a node's pods, where the exclusive CPUs go to those that came first. */
    static List<Misfit> among(List<PodInfo> pods, NodeInfo node, CpuManagers.Policy cpuManager) {
        List<Misfit> misfits = new ArrayList<>();
        long taken = 0;
        for (PodInfo pod : pods.stream()
                .filter(pod ->
                        pod.shape().exclusiveCpuMillis() > 0 || !pod.requests().fitsIn(node.real()))
                .sorted(Comparator.comparing(PodInfo::scheduledAt).thenComparing(PodInfo::name))
                .toList()) {
            Optional<Misfit> misfit = of(pod, node, cpuManager, taken);
            misfit.ifPresent(misfits::add);
            taken += misfit.isPresent() ? 0 : pod.shape().exclusiveCpuMillis();
        }
        return misfits;
    }

    private static Optional<Misfit> of(PodInfo pod, NodeInfo node, CpuManagers.Policy cpuManager, long takenMillis) {
        Size real = node.real();
        if (!pod.requests().fitsIn(real)) {
            return Optional.of(new Misfit(
                    pod,
                    "PodLargerThanNode",
                    "it requests " + format(pod.requests()) + ", and the overcommitted node " + node.name()
                            + " really has " + format(real)));
        }
        long exclusive = pod.shape().exclusiveCpuMillis();
        if (cpuManager == CpuManagers.Policy.NONE || exclusive == 0 || exclusive <= real.cpuMillis() - takenMillis) {
            return Optional.empty();
        }
        String shortage =
                "the Guaranteed pods on the overcommitted node " + node.name() + " would need more whole CPUs than the "
                        + ResourceName.CPU.format(real.cpuMillis(), "") + " that it has";
        return Optional.of(new Misfit(
                pod,
                "ExclusiveCpusExceedNode",
                cpuManager == CpuManagers.Policy.STATIC
                        ? shortage
                        : shortage + ", so a static CPU manager would reject the pod. Annotate the node with "
                                + CpuManagers.KEY + "=static to prevent that, or =none if it runs none"));
    }

    private static String format(Size size) {
        return ResourceName.CPU.format(size.cpuMillis(), "") + " CPUs and "
                + ResourceName.MEMORY.format(size.memoryBytes(), "1Ki");
    }
}
