package dev.plimsoll.telemetry;

/** A query that failed. The message goes into status, so it holds no credentials and nothing that varies. */
public final class SourceException extends RuntimeException {
    /** What the caller can do about it. */
    public enum Kind {
        /** A smaller query may be answered. */
        TOO_LARGE,
        /** A smaller query may be answered, unless the server hangs. */
        TIMEOUT,
        /** The same query may be answered in a while. */
        BUSY,
        OTHER
    }

    private final Kind kind;

    public SourceException(String message) {
        this(Kind.OTHER, message);
    }

    public SourceException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
