package dev.plimsoll.runtime.kube;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.model.text.Durations;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A reply's body, taken from the network only as fast as it is read. fabric8's own stream can wait for ever. */
final class ResponseStream extends InputStream implements AsyncBody.Consumer<List<ByteBuffer>> {
    private static final int CHUNKS_AHEAD = 16;

    /** With neither bytes nor a failure, the end. */
    private record Chunk(
            @Nullable ByteBuffer bytes, @Nullable Throwable failure) {}

    private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>();
    private final Duration patience;
    private @Nullable AsyncBody body;
    private boolean flowing;
    private @Nullable ByteBuffer current = ByteBuffer.allocate(0);

    /** {@code patience} is the longest wait for any next byte. */
    ResponseStream(Duration patience) {
        this.patience = patience;
    }

    /** Nothing is taken until the first read, so a reply that is started later replaces this one. */
    HttpResponse<AsyncBody> start(HttpResponse<AsyncBody> response) {
        close();
        body = response.body();
        return response;
    }

    @Override
    public void consume(List<ByteBuffer> buffers, AsyncBody from) {
        buffers.forEach(buffer -> chunks.add(new Chunk(buffer, null)));
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        while (current != null && !current.hasRemaining()) {
            current = next();
        }
        if (current == null) {
            return -1;
        }
        int count = Math.min(length, current.remaining());
        current.get(into, offset, count);
        return count;
    }

    private @Nullable ByteBuffer next() throws IOException {
        AsyncBody arriving = requireNonNull(body);
        if (!flowing) {
            flowing = true;
            var unused = arriving.done().whenComplete((done, failure) -> chunks.add(new Chunk(null, failure)));
            for (int i = 0; i < CHUNKS_AHEAD; i++) {
                arriving.consume();
            }
        }
        try {
            Chunk chunk = chunks.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
            if (chunk == null) {
                throw new IOException("the reply stalled for " + Durations.format(patience));
            }
            if (chunk.failure() != null) {
                throw new IOException(chunk.failure());
            }
            arriving.consume();
            return chunk.bytes();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    @Override
    public void close() {
        if (body != null && !body.done().isDone()) {
            body.cancel();
        }
    }
}
