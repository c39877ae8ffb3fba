package dev.plimsoll.telemetry;

/** A refresh that failed. The message goes into status, so it holds no credentials and nothing that varies. */
public final class SourceException extends RuntimeException {
    public SourceException(String message) {
        super(message);
    }
}
