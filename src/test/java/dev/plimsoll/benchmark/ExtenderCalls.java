package dev.plimsoll.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import javax.net.ssl.SSLSocketFactory;

/** The latency of any extender's two routes. */
final class ExtenderCalls {
    private ExtenderCalls() {}

    static void measure(URI prefix, int nodes, Duration time, BiConsumer<String, String> report) throws IOException {
        ObjectNode names = Json.object().set("Pod", Fleet.podOf("timed", 0));
        ObjectNode whole = names.deepCopy();
        IntStream.range(0, nodes).mapToObj(Fleet::nodeName).forEach(names.putArray("NodeNames")::add);
        IntStream.range(0, nodes / 5).mapToObj(Fleet::nodeOf).forEach(whole.withArray("/Nodes/items")::add);
        try (Wire wire = new Wire(
                prefix,
                prefix.getScheme().equals("https")
                        ? SSLSocketFactory.getDefault()
                        : javax.net.SocketFactory.getDefault())) {
            report.accept(
                    "filter, " + nodes + " names, p50 / p99 ms",
                    Latency.backToBack(wire, wire.request("/filter", names), time));
            report.accept(
                    "prioritize, " + nodes + " names, p50 / p99 ms",
                    Latency.backToBack(wire, wire.request("/prioritize", names), time));
            report.accept(
                    "filter, " + nodes / 5 + " whole nodes, p50 / p99 ms",
                    Latency.backToBack(wire, wire.request("/filter", whole), time));
        }
    }
}
