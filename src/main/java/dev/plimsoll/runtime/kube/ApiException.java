package dev.plimsoll.runtime.kube;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.loop.Retry;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A call that the API server refused, or that got no answer. */
public final class ApiException extends RuntimeException implements Retry.AskedToWait {
    private final int code;
    private final transient JsonNode status;
    private final Duration retryAfter;

    public ApiException(int code, String message, JsonNode status, Duration retryAfter) {
        super(message);
        this.code = code;
        this.status = status;
        this.retryAfter = retryAfter;
    }

    /** With no answer. */
    public ApiException(String message, @Nullable Throwable cause) {
        this(0, message, Json.object(), Duration.ZERO);
        initCause(cause);
    }

    /** The HTTP status, or 0 when there was no answer. */
    public int code() {
        return code;
    }

    /** The server's Status object, with its {@code reason} and {@code details.causes}; empty if it sent none. */
    public JsonNode status() {
        return status;
    }

    /** Zero unless the server asked for a wait. */
    @Override
    public Duration retryAfter() {
        return retryAfter;
    }

    public boolean notFound() {
        return code == 404;
    }

    public boolean conflict() {
        return code == 409;
    }

    public boolean forbidden() {
        return code == 403;
    }
}
