package dev.plimsoll.rebalance;

import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.PodShape;
import java.util.Map;
import java.util.Optional;

/** The pods that are never evicted, whatever the readings say. */
final class Exemptions {
    private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";
    private static final String SAFE_TO_EVICT = "cluster-autoscaler.kubernetes.io/safe-to-evict";
    private static final String DESCHEDULER_EVICT = "descheduler.alpha.kubernetes.io/evict";
    private static final int CRITICAL_PRIORITY = 2_000_000_000;

    private Exemptions() {}

    static Optional<Verdict> of(PodInfo pod) {
        Map<String, String> annotations = pod.annotations();
        PodShape shape = pod.shape();
        if (annotations.containsKey("kubernetes.io/config.mirror") || pod.ownedBy("Node")) {
            return Optional.of(Verdict.of(Reason.MIRROR_POD));
        } else if (pod.ownedBy("DaemonSet")) {
            return Optional.of(Verdict.of(Reason.DAEMON_SET));
        } else if (pod.owner() == null) {
            return Optional.of(Verdict.of(Reason.NO_OWNER));
        } else if (shape.priority() >= CRITICAL_PRIORITY
                || shape.priorityClassName().startsWith("system-")) {
            return Optional.of(Verdict.of(Reason.SYSTEM_CRITICAL));
        } else if (!annotations.getOrDefault(DO_NOT_DISRUPT, "false").equalsIgnoreCase("false")) {
            return Optional.of(Verdict.of(Reason.OPTED_OUT, DO_NOT_DISRUPT));
        } else if ("false".equalsIgnoreCase(annotations.get(SAFE_TO_EVICT))) {
            return Optional.of(Verdict.of(Reason.OPTED_OUT, SAFE_TO_EVICT));
        }
        boolean optedIn = "true".equalsIgnoreCase(annotations.get(SAFE_TO_EVICT))
                || !annotations.getOrDefault(DESCHEDULER_EVICT, "false").equalsIgnoreCase("false");
        if (!optedIn && (shape.localStorage() || shape.claims())) {
            return Optional.of(Verdict.of(
                    shape.localStorage() ? Reason.LOCAL_STORAGE : Reason.HAS_CLAIMS,
                    "annotate it " + SAFE_TO_EVICT + "=true"));
        }
        return pod.phase().equals("Running") && pod.occupiesNode() && !pod.terminating()
                ? Optional.empty()
                : Optional.of(Verdict.of(Reason.NOT_RUNNING));
    }
}
