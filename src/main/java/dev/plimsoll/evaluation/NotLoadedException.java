package dev.plimsoll.evaluation;

/** What an evaluation needs is still on its way. That is no failure: the policy is queued again when it arrives. */
final class NotLoadedException extends RuntimeException {
    NotLoadedException() {
        super(null, null, false, false);
    }
}
