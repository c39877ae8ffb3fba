package dev.plimsoll.decide.overcommit;

import com.google.common.math.LongMath;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.SizeField;
import java.util.Collection;

/**
 * A kubelet's CPU manager. The static one gives out exclusive CPUs, which cannot be overcommitted. The API does not tell,
 * so it is learnt from Katalyst's agent, from a pod that the manager has rejected, or from the node's annotation.
 */
public enum CpuManagerPolicy {
    STATIC,
    NONE,
    UNKNOWN;

    /** Administrators set it too, so it is no part of the size record. */
    public static final String KEY = SizeField.OWN + "cpu-manager-policy";

    static CpuManagerPolicy annotatedOn(NodeInfo node) {
        return switch (node.annotations().getOrDefault(KEY, "")) {
            case "static" -> STATIC;
            case "none" -> NONE;
            default -> UNKNOWN;
        };
    }

    public static long exclusiveMillis(Collection<PodInfo> pods) {
        return pods.stream().mapToLong(pod -> pod.shape().exclusiveCpuMillis()).reduce(0, LongMath::saturatedAdd);
    }
}
