package dev.plimsoll.admission;

import org.jspecify.annotations.Nullable;

/**
 * Whether the API server is known to reach a webhook. The texts stay the same while the state does, so they can go into
 * a status condition.
 *
 * @param inForce when PROVEN, the registration that the API server was last seen to follow
 */
public record PathProof(
        State state,
        String reason,
        String message,
        @Nullable Registration inForce) {
    public enum State {
        PROVEN,
        /** Not known yet, after a start or a new registration. No ground for doing or undoing anything. */
        PENDING,
        BROKEN,
        /** Not registered: nothing needs it, or this process registers no webhooks. */
        OFF
    }

    static PathProof reached(Registration registration) {
        return new PathProof(State.PROVEN, "WebhookReachable", "the API server reaches the webhook", registration);
    }

    static PathProof pending() {
        return new PathProof(State.PENDING, "WebhookPending", "the path to the webhook is being checked", null);
    }

    static PathProof broken(String reason, String message) {
        return new PathProof(State.BROKEN, reason, message, null);
    }

    static PathProof off(String message) {
        return new PathProof(State.OFF, "WebhookOff", message, null);
    }

    public boolean proven() {
        return state == State.PROVEN;
    }

    /** A webhook stays proven while a change to its registration is on its way, so a new namespace may lag. */
    public boolean provenIn(String namespace) {
        return inForce != null && inForce.covers(namespace);
    }
}
