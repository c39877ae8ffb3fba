package dev.plimsoll.runtime.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import dev.plimsoll.model.text.Durations;
import io.netty.channel.ChannelPipeline;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Reads request bodies within a size and a time limit, chunked or not. The calls of one reader share an {@link
 * Allowance} from the first byte of the body to the last of the reply, so that many callers together cannot exhaust the
 * heap either. Keep one reader for each group of routes.
 */
public final class BodyReader {
    private static final int MIB = 1 << 20;

    /** A body is held as chunks, as one array, as what is read from it and as the reply. */
    private static final int HEAP_PER_BODY_BYTE = 5;

    /** Beside the largest body, room for the usual calls that run at the same time. */
    private static final int HEADROOM = 4 * MIB;

    /** Smaller chunks are joined, as each costs a hundred bytes to keep. */
    private static final int SMALL_CHUNK = 2048;

    private static final long LINGER_MILLIS = 2000;

    /** No caller waits longer for a reply: it is the longest timeout that a webhook can have. */
    private static final long REPLY_MILLIS = 30_000;

    private static final String TRANSFER = Transfer.class.getName();

    private final int limit;
    private final String tooLarge;
    private final Duration timeout;
    private final Allowance allowance;

    /** A refusal names {@code flag}, the setting behind the limit. A small heap lowers the limit. */
    public BodyReader(int limit, Duration timeout, String flag) {
        long affordable = Runtime.getRuntime().maxMemory() / HEAP_PER_BODY_BYTE;
        this.limit = (int) Math.min(limit, affordable);
        this.timeout = timeout;
        tooLarge = "the body is larger than " + this.limit + " bytes (" + flag
                + (this.limit < limit ? ", lowered to a fifth of the heap; raise -Xmx)" : ")");
        allowance = new Allowance(this.limit + HEADROOM, HEADROOM, System::nanoTime);
    }

    /** Hands over the whole body on the event loop, or answers 408, 413 or 503 itself. */
    public void read(RoutingContext context, Consumer<byte[]> then) {
        new Transfer(context, then).start();
    }

    /** Counts a reply in place of its request's body, if that was read here, until the caller has taken it. */
    static void sending(RoutingContext context, int length, Supplier<Future<Void>> send) {
        Transfer transfer = context.remove(TRANSFER);
        Future<Void> sent = send.get();
        if (transfer != null) {
            if (!sent.isComplete()) {
                transfer.share.await(length);
            }
            sent.onComplete(done -> transfer.release());
        }
    }

    /** Confined to the request's event loop, but for {@link #release}. */
    private final class Transfer {
        private final RoutingContext context;
        private final Consumer<byte[]> then;
        private final Allowance.Share share;
        private final List<Buffer> chunks = new ArrayList<>();
        private int length;
        private boolean arriving = true;
        private volatile long deadline = -1;

        Transfer(RoutingContext context, Consumer<byte[]> then) {
            this.context = context;
            this.then = then;
            Context loop = context.vertx().getOrCreateContext();
            share = allowance.open(() ->
                    loop.runOnContext(ignored -> giveUp(503, "too many large or slow bodies are being sent at once")));
        }

        void start() {
            HttpServerRequest request = context.request();
            if (request.isEnded()) {
                then.accept(new byte[0]);
                return;
            }
            expireAfter(timeout.toMillis());
            request.handler(this::append).exceptionHandler(broken -> discard()).endHandler(end -> complete());
            Long declared = Longs.tryParse(requireNonNullElse(request.getHeader("Content-Length"), ""));
            if (declared != null && declared > limit) {
                giveUp(413, tooLarge);
            }
            request.resume();
        }

        private void expireAfter(long millis) {
            context.vertx().cancelTimer(deadline);
            deadline = context.vertx()
                    .setTimer(millis, id -> giveUp(408, "the body did not arrive within " + Durations.format(timeout)));
        }

        private void append(Buffer chunk) {
            if (!arriving) {
                return;
            }
            if (chunk.length() > limit - length) {
                giveUp(413, tooLarge);
                return;
            }
            length += chunk.length();
            if (!share.await(length)) {
                chunks.clear();
            } else if (!chunks.isEmpty() && chunks.get(chunks.size() - 1).length() < SMALL_CHUNK) {
                chunks.get(chunks.size() - 1).appendBuffer(chunk);
            } else {
                chunks.add(chunk.length() < SMALL_CHUNK ? Buffer.buffer().appendBuffer(chunk) : chunk);
            }
        }

        private void complete() {
            if (!arriving || !share.keep()) {
                return;
            }
            arriving = false;
            expireAfter(REPLY_MILLIS);
            context.put(TRANSFER, this);
            context.addEndHandler(ended -> {
                // A caller that hangs up frees nothing: its body may still be waiting to be judged.
                if (ended.succeeded() && context.get(TRANSFER) != null) {
                    release();
                }
            });
            try {
                then.accept(joined());
            } catch (RuntimeException | OutOfMemoryError e) {
                release();
                context.fail(e);
            }
        }

        private byte[] joined() {
            byte[] body = new byte[length];
            int offset = 0;
            for (Buffer chunk : chunks) {
                chunk.getBytes(body, offset);
                offset += chunk.length();
            }
            chunks.clear();
            return body;
        }

        /** Refuses a body that is still arriving. Later, there is no way left to say why. */
        private void giveUp(int status, String message) {
            if (!arriving) {
                release();
                hangUp();
                return;
            }
            discard();
            Replies.error(context, status, message);
            // Closing at once would reset the connection before a caller that is still sending has read the reply.
            context.vertx().setTimer(LINGER_MILLIS, id -> {
                if (!context.request().isEnded()) {
                    hangUp();
                }
            });
        }

        private void hangUp() {
            if (pipeline().channel().isOpen()) {
                // Vert.x's own close would wait for a caller that never reads to take the rest of its reply.

                var unused = pipeline().firstContext().close();
            }
        }

        private ChannelPipeline pipeline() {
            return ((ConnectionBase) context.request().connection())
                    .channelHandlerContext()
                    .pipeline();
        }

        private void discard() {
            if (arriving) {
                arriving = false;
                chunks.clear();
                release();
            }
        }

        private void release() {
            share.close();
            context.vertx().cancelTimer(deadline);
        }
    }
}
