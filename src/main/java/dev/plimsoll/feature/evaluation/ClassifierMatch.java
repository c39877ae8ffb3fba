package dev.plimsoll.feature.evaluation;

/** Whether a Classifier matches now, and why. */
public record ClassifierMatch(Answer answer, String reason) {
    public enum Answer {
        YES,
        NO,
        /** It is absent, failing, or not yet evaluated since it last changed. */
        UNKNOWN
    }
}
