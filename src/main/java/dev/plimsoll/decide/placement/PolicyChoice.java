package dev.plimsoll.decide.placement;

import dev.plimsoll.model.PodInfo;
import java.util.Optional;

/** Which policy a pod is under. */
public record PolicyChoice(Optional<TasPolicyId> byDefault, String ownNamespace) {
    public Optional<TasPolicyId> of(PodInfo pod) {
        String named = pod.labels().get(PlacementPolicy.POD_LABEL);
        if (named != null) {
            return Optional.of(new TasPolicyId(pod.namespace(), named));
        }
        // A hot cluster must not keep out what runs it, and a DaemonSet's pod has only one node to go to.
        boolean exempt = pod.namespace().equals("kube-system")
                || pod.namespace().equals(ownNamespace)
                || pod.ownedBy("DaemonSet");
        return exempt ? Optional.empty() : byDefault;
    }
}
