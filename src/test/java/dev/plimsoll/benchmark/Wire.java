package dev.plimsoll.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.util.Locale;

/** One kept-alive HTTP/1.1 connection with no thread hand-offs, so that what is timed is the server. */
final class Wire implements AutoCloseable {
    private final Socket socket;
    private final URI base;
    private final InputStream in;

    Wire(URI base, javax.net.SocketFactory sockets) throws IOException {
        this.base = base;
        socket = sockets.createSocket(
                base.getHost(),
                base.getPort() > 0 ? base.getPort() : base.toURL().getDefaultPort());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
        in = new BufferedInputStream(socket.getInputStream());
    }

    /** The bytes of a POST, to be sent many times. */
    byte[] request(String path, JsonNode body) {
        byte[] content = body.toString().getBytes(UTF_8);
        String head = "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
                .formatted(base.getPath().replaceFirst("/$", "") + path, base.getAuthority(), content.length);
        return Bytes.concat(head.getBytes(UTF_8), content);
    }

    /** The reply's body. Any status but 200 is an error, as timing refusals would flatter the server. */
    byte[] exchange(byte[] request) throws IOException {
        socket.getOutputStream().write(request);
        String status = line();
        int length = -1;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (header.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
                length = Integer.parseInt(
                        header.substring(header.indexOf(':') + 1).strip());
            }
        }
        byte[] body = length >= 0 ? read(length) : chunks();
        if (!status.contains(" 200")) {
            throw new IOException(status + ": " + new String(body, UTF_8));
        }
        return body;
    }

    private byte[] chunks() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int size;
        do {
            size = Integer.parseInt(line(), 16);
            body.write(read(size));
            line();
        } while (size > 0);
        return body.toByteArray();
    }

    private byte[] read(int length) throws IOException {
        byte[] bytes = new byte[length];
        ByteStreams.readFully(in, bytes);
        return bytes;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException("the server closed the connection");
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
