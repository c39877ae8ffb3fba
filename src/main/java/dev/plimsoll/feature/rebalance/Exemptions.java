package dev.plimsoll.feature.rebalance;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The pods that stay, whatever the readings say. An opt-out always wins over an opt-in. */
final class Exemptions {
    private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
    private static final String DESCHEDULER_EVICT = "descheduler.alpha.kubernetes.io/evict";
    private static final String PREFER_NO_EVICTION = "descheduler.alpha.kubernetes.io/prefer-no-eviction";
    private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
    // The second of each is what Karpenter read before 1.0.
    private static final List<String> POD_OPT_OUTS = List.of(DO_NOT_DISRUPT, "karpenter.sh/do-not-evict");
    private static final List<String> NODE_OPT_OUTS = List.of(
            DO_NOT_DISRUPT, "karpenter.sh/do-not-consolidate", "cluster-autoscaler.kubernetes.io/scale-down-disabled");
    private static final int CRITICAL_PRIORITY = 2_000_000_000;

    private Exemptions() {}

    static Optional<EvictionVerdict> of(PodInfo pod, @Nullable NodeInfo node) {
        return unmovable(pod)
                .or(() -> optOut(pod.annotations()).flatMap(Reason.OPTED_OUT::stop))
                .or(() -> Optional.ofNullable(node)
                        .flatMap(found -> firstSet(NODE_OPT_OUTS, found.annotations()))
                        .flatMap(Reason.NODE_OPTED_OUT::stop))
                .or(() -> needsOptIn(pod).flatMap(reason -> unlessOptedIn(pod, reason)))
                .or(() -> pod.phase().equals("Running") && pod.occupiesNode() && !pod.terminating()
                        ? Optional.empty()
                        : Reason.NOT_RUNNING.stop());
    }

    static Optional<EvictionVerdict> unlessOptedIn(PodInfo pod, Reason reason) {
        boolean optedIn = "true".equalsIgnoreCase(pod.annotations().get(SAFE_TO_EVICT))
                || isSet(DESCHEDULER_EVICT, pod.annotations());
        return optedIn ? Optional.empty() : reason.stop("annotate it " + SAFE_TO_EVICT + "=true");
    }

    private static Optional<EvictionVerdict> unmovable(PodInfo pod) {
        PodShape shape = pod.shape();
        if (pod.annotations().containsKey("kubernetes.io/config.mirror") || pod.ownedBy("Node")) {
            return Reason.MIRROR_POD.stop();
        } else if (pod.ownedBy("DaemonSet")) {
            return Reason.DAEMON_SET.stop();
        } else if (pod.owner() == null) {
            return Reason.NO_OWNER.stop();
        } else if (shape.priority() >= CRITICAL_PRIORITY
                || shape.priorityClassName().startsWith("system-")) {
            return Reason.SYSTEM_CRITICAL.stop();
        }
        return Optional.empty();
    }

    /** The descheduler ignores its annotation's value. Cluster Autoscaler has "on-completion" as well as "false". */
    private static Optional<String> optOut(Map<String, String> annotations) {
        if (annotations.containsKey(PREFER_NO_EVICTION)) {
            return Optional.of(PREFER_NO_EVICTION);
        } else if (!annotations.getOrDefault(SAFE_TO_EVICT, "true").equalsIgnoreCase("true")) {
            return Optional.of(SAFE_TO_EVICT);
        }
        return firstSet(POD_OPT_OUTS, annotations);
    }

    private static Optional<Reason> needsOptIn(PodInfo pod) {
        if (pod.ownedBy("Job") || pod.shape().runsToCompletion()) {
            return Optional.of(Reason.JOB);
        } else if (pod.shape().localStorage()) {
            return Optional.of(Reason.LOCAL_STORAGE);
        }
        return pod.shape().claims() ? Optional.of(Reason.HAS_CLAIMS) : Optional.empty();
    }

    private static Optional<String> firstSet(List<String> keys, Map<String, String> annotations) {
        return keys.stream().filter(key -> isSet(key, annotations)).findFirst();
    }

    private static boolean isSet(String key, Map<String, String> annotations) {
        return !annotations.getOrDefault(key, "false").equalsIgnoreCase("false");
    }
}
