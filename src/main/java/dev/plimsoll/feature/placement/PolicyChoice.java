package dev.plimsoll.feature.placement;

import dev.plimsoll.model.PodInfo;
import java.util.Optional;

/** Which policy a pod is under. */
record PolicyChoice(Optional<PolicyId> byDefault, String ownNamespace) {
    Optional<PolicyId> of(PodInfo pod) {
        String named = pod.labels().get(Policy.POD_LABEL);
        if (named != null) {
            return Optional.of(new PolicyId(pod.namespace(), named));
        }
        // A hot cluster must not keep out what runs it, and a DaemonSet's pod has only one node to go to.
        boolean exempt = pod.namespace().equals("kube-system")
                || pod.namespace().equals(ownNamespace)
                || pod.ownedBy("DaemonSet");
        return exempt ? Optional.empty() : byDefault;
    }
}
