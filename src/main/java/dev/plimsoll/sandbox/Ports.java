package dev.plimsoll.sandbox;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.DatagramChannel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;

/** Hands out loopback ports for servers that bind them later. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    // Below the range from which the kernel picks the ports of outgoing connections.
    private static final int FIRST = 20_000;
    private static final int LAST = 30_000;
    private static final int ATTEMPTS = 1000;

    // Holding the UDP port of the same number tells other sandboxes that the TCP port is spoken for.
    private static final Queue<DatagramChannel> CLAIMS = new ConcurrentLinkedQueue<>();

    private Ports() {}

    /** A free port that no other caller, in this process or another, is given while this process lives. */
    public static int reserve() {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, LAST);
            if (claim(port) && free(port)) {
                return port;
            }
        }
        throw new SandboxException("found no free port between " + FIRST + " and " + LAST);
    }

    public static InetSocketAddress address(int port) {
        return new InetSocketAddress(InetAddresses.forString(LOOPBACK), port);
    }

    public static boolean free(int port) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(address(port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    private static boolean claim(int port) {
        try {
            DatagramChannel claim = DatagramChannel.open();
            CLAIMS.add(claim);
            claim.bind(address(port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
