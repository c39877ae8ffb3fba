package dev.plimsoll.cluster.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.plimsoll.cluster.Durations;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * Reads request bodies within a size and a time limit, chunked or not. All bodies being read by one reader share a
 * budget, so that many callers together cannot exhaust the heap either. Keep one reader for each group of routes.
 */
public final class BodyReader {
    private static final int SMALL_BODY = 256 * 1024;
    private static final long LINGER_MILLIS = 2000;

    private final int limit;
    private final long budget;
    private final Duration timeout;
    private final String flag;
    private final AtomicLong held = new AtomicLong();

    /** A refusal names {@code flag}, the setting behind the limit. */
    public BodyReader(int limit, Duration timeout, String flag) {
        this.limit = limit;
        this.budget = limit + 16L * 1024 * 1024;
        this.timeout = timeout;
        this.flag = flag;
    }

    /** Hands over the whole body on the event loop, or answers 408, 413 or 503 itself. */
    public void read(RoutingContext context, Consumer<byte[]> then) {
        new Transfer(context, then).start();
    }

    /** Confined to the request's event loop. */
    private final class Transfer {
        private final RoutingContext context;
        private final Consumer<byte[]> then;
        private final List<Buffer> chunks = new ArrayList<>();
        private int length;
        private long deadline = -1;
        private boolean over;

        Transfer(RoutingContext context, Consumer<byte[]> then) {
            this.context = context;
            this.then = then;
        }

        void start() {
            HttpServerRequest request = context.request();
            if (request.isEnded()) {
                then.accept(new byte[0]);
                return;
            }
            deadline = context.vertx()
                    .setTimer(
                            timeout.toMillis(),
                            id -> refuse(408, "the body did not arrive within " + Durations.format(timeout)));
            request.handler(this::append).exceptionHandler(broken -> release()).endHandler(end -> complete());
            Long declared = Longs.tryParse(requireNonNullElse(request.getHeader("Content-Length"), ""));
            if (declared != null && declared > limit) {
                refuseAsTooLarge();
            }
            request.resume();
        }

        private void append(Buffer chunk) {
            if (over) {
                return;
            }
            if (chunk.length() > limit - length) {
                refuseAsTooLarge();
                return;
            }
            chunks.add(chunk);
            length += chunk.length();
            // Small bodies are the usual ones, and go on being served while large ones hold the budget.
            if (held.addAndGet(chunk.length()) > (length > SMALL_BODY ? budget : budget + budget / 4)) {
                refuse(503, "too many large bodies are being sent at once");
            }
        }

        private void complete() {
            if (over) {
                return;
            }
            byte[] body = new byte[length];
            int offset = 0;
            for (Buffer chunk : chunks) {
                chunk.getBytes(body, offset);
                offset += chunk.length();
            }
            release();
            try {
                then.accept(body);
            } catch (RuntimeException e) {
                context.fail(e);
            }
        }

        private void refuseAsTooLarge() {
            refuse(413, "the body is larger than " + limit + " bytes (" + flag + ")");
        }

        private void refuse(int status, String message) {
            release();
            Replies.error(context, status, message);
            // Closing at once would reset the connection before a caller that is still sending has read the reply.
            context.vertx().setTimer(LINGER_MILLIS, id -> {
                if (!context.request().isEnded()) {
                    context.request().connection().close();
                }
            });
        }

        private void release() {
            if (!over) {
                over = true;
                chunks.clear();
                held.addAndGet(-length);
                context.vertx().cancelTimer(deadline);
            }
        }
    }
}
