package dev.plimsoll.feature.evaluation;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** Whether a Classifier matches now, and why. */
@RegisterForReflection
public record ClassifierMatch(Answer answer, String reason) {
    @RegisterForReflection
    public enum Answer {
        YES,
        NO,
        /** It is absent, failing, or not yet evaluated as it now stands. */
        UNKNOWN
    }
}
