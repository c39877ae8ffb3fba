package dev.plimsoll.testing;

import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.sandbox.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;

/** Forwards each TCP connection to the next of some loopback ports that accepts it. */
public final class Balancer implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("balancer"));
    private final ServerSocket front;
    private final Supplier<List<Integer>> backends;
    private final AtomicInteger turn = new AtomicInteger();
    private final Set<Socket> open = ConcurrentHashMap.newKeySet();

    public Balancer(int port, Supplier<List<Integer>> backends) {
        this.backends = backends;
        try {
            front = new ServerSocket();
            front.bind(Ports.address(port));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        threads.execute(this::accept);
    }

    private void accept() {
        try {
            while (true) {
                Socket client = front.accept();
                threads.execute(() -> forward(client));
            }
        } catch (IOException closed) {
            threads.shutdownNow();
        }
    }

    private void forward(Socket client) {
        List<Integer> ports = new ArrayList<>(backends.get());
        Collections.rotate(ports, turn.getAndIncrement());
        ports.stream()
                .flatMap(port -> connect(port).stream())
                .findFirst()
                .ifPresentOrElse(
                        backend -> {
                            open.add(backend);
                            threads.execute(() -> copy(backend, client));
                            copy(client, backend);
                            open.remove(backend);
                        },
                        () -> IOUtils.closeQuietly(client));
    }

    /** Ends the open connections to those backends. */
    public void drop(IntPredicate ports) {
        open.stream().filter(socket -> ports.test(socket.getPort())).forEach(IOUtils::closeQuietly);
    }

    private static Optional<Socket> connect(int port) {
        try {
            return Optional.of(new Socket(Ports.address(port).getAddress(), port));
        } catch (IOException refused) {
            return Optional.empty();
        }
    }

    private static void copy(Socket from, Socket to) {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException ended) {
            // Either side may hang up at any time, and closing both passes that on.
        }
    }

    @Override
    public void close() throws IOException {
        front.close();
    }
}
