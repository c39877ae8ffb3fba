package dev.plimsoll.admission;

import org.jspecify.annotations.Nullable;

/**
 * Whether the API server is known to reach a webhook. The texts stay the same while the state does, so they can go into
 * a status condition.
 *
 * @param inForce when REACHABLE, the registration that the API server was last seen to follow
 */
public record Reachability(
        State state,
        String reason,
        String message,
        @Nullable Registration inForce) {
    public enum State {
        REACHABLE,
        /** Not known yet, after a start or a new registration. No ground for doing or undoing anything. */
        PENDING,
        BROKEN,
        /** Not registered: nothing needs it, or this process registers no webhooks. */
        OFF
    }

    static Reachability reached(Registration registration) {
        return new Reachability(
                State.REACHABLE, "WebhookReachable", "the API server reaches the webhook", registration);
    }

    static Reachability pending() {
        return new Reachability(State.PENDING, "WebhookPending", "the path to the webhook is being checked", null);
    }

    static Reachability broken(String reason, String message) {
        return new Reachability(State.BROKEN, reason, message, null);
    }

    static Reachability off(String message) {
        return new Reachability(State.OFF, "WebhookOff", message, null);
    }

    public boolean reachable() {
        return state == State.REACHABLE;
    }

    /** A webhook stays reachable while a change to its registration is on its way, so a new namespace may lag. */
    public boolean reachableIn(String namespace) {
        return inForce != null && inForce.covers(namespace);
    }
}
