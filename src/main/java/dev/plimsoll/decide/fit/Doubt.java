package dev.plimsoll.decide.fit;

/** Why the scheduler's answer for a pod may differ from the model's. */
public enum Doubt {
    /** Volumes and devices are not modelled, so the scheduler may reject a node that the model accepts. */
    CLAIMS,
    /** Parts of the pod were too large to keep, so the answer may be wrong either way. */
    TOO_COMPLEX,
    /** Namespaces' labels are not known. The model rejects every node that a selector on them might rule out. */
    NAMESPACE_SELECTOR
}
