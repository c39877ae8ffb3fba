package dev.plimsoll.feature.evaluation.watch;

/** What an evaluation needs is still on its way. That is no failure: the policy is queued again when it arrives. */
public final class NotLoadedException extends RuntimeException {
    public NotLoadedException() {
        super(null, null, false, false);
    }
}
