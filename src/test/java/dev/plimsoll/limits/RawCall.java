package dev.plimsoll.limits;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Eventually;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.CharBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.SocketFactory;
import javax.net.ssl.SSLException;

/** An HTTP/1.1 POST written by hand, so that its body can stall, come in any chunks, or differ from its declared length. */
final class RawCall implements AutoCloseable {
    private static final ExecutorService SENDERS = Executors.newCachedThreadPool(Threads.named("raw-call"));

    /** Where calls go. */
    record Route(SocketFactory sockets, int port, String path) {
        RawCall declaring(long length) {
            return new RawCall(this, "Content-Length: " + length);
        }

        RawCall chunked() {
            return new RawCall(this, "Transfer-Encoding: chunked");
        }

        /** Starts sending the whole body. */
        RawCall post(byte[] body) {
            return declaring(body.length).send(body, 1);
        }

        Answer answerTo(String body) {
            return post(body.getBytes(UTF_8)).answer();
        }
    }

    /** The status is 0 if the server hung up without one. */
    record Answer(int status, String body) {}

    private final Socket socket;

    private RawCall(Route route, String framing) {
        try {
            socket = route.sockets().createSocket(Ports.LOOPBACK, route.port());
            socket.setSoTimeout((int) Eventually.LIMIT.toMillis());
            String head = "POST " + route.path() + " HTTP/1.1\r\nHost: " + Ports.LOOPBACK
                    + "\r\nContent-Type: application/json\r\n" + framing + "\r\n\r\n";
            socket.getOutputStream().write(head.getBytes(US_ASCII));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] chunk(String data) {
        return (Integer.toHexString(data.length()) + "\r\n" + data + "\r\n").getBytes(US_ASCII);
    }

    /** In the background, until done or cut off. */
    RawCall send(byte[] bytes, long times) {
        SENDERS.execute(() -> write(bytes, times));
        return this;
    }

    /** False if the server has hung up. */
    boolean write(byte[] bytes, long times) {
        try {
            for (long i = 0; i < times; i++) {
                socket.getOutputStream().write(bytes);
            }
            return true;
        } catch (IOException cutOff) {
            return false;
        }
    }

    /** Waits for it, and hangs up. */
    Answer answer() {
        try (this) {
            BufferedReader reply = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
            String first = reply.readLine();
            int length = 0;
            for (String line = first; line != null && !line.isEmpty(); line = reply.readLine()) {
                if (line.matches("(?i)content-length: \\d+")) {
                    length = Integer.parseInt(line.substring(line.indexOf(' ') + 1));
                }
            }
            CharBuffer body = CharBuffer.allocate(length);
            while (body.hasRemaining()) {
                if (reply.read(body) < 0) {
                    return new Answer(0, "cut short");
                }
            }
            return new Answer(
                    first == null ? 0 : Integer.parseInt(first.substring(9, 12)),
                    body.flip().toString());
        } catch (SocketException | SSLException reset) {
            return new Answer(0, reset.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
