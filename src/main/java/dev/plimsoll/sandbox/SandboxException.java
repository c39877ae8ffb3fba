package dev.plimsoll.sandbox;

import static java.util.Objects.requireNonNullElse;

/** The sandbox could not be set up. The message says which part failed and why. */
public final class SandboxException extends RuntimeException {
    public SandboxException(String message) {
        super(message);
    }

    public SandboxException(String what, Exception cause) {
        super(what + ": " + requireNonNullElse(cause.getMessage(), cause), cause);
        if (cause instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
    }
}
