package dev.plimsoll.console.access;

/** A call that is answered with an error status and a message for people. */
public final class RefusedCall extends RuntimeException {
    private final int status;

    public RefusedCall(int status, String message) {
        super(message, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}
