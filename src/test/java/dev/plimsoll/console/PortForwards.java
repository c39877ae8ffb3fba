package dev.plimsoll.console;

import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.controlplane.ClusterFiles;
import dev.plimsoll.testing.TestNode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemKeyCertOptions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in for the one route of a kubelet that the API server passes a port-forward on to. Every pod is on loopback. */
final class PortForwards implements AutoCloseable {
    private static final byte DATA = 0;
    private static final byte ERRORS = 1;

    private final Vertx vertx = Vertx.vertx();
    private final NetClient pods = vertx.createNetClient();
    private final int port = Ports.reserve();
    private final List<String> paths = new CopyOnWriteArrayList<>();

    PortForwards(ClusterFiles files) {
        PemKeyCertOptions identity = new PemKeyCertOptions()
                .setCertPath(files.certificate().toString())
                .setKeyPath(files.key().toString());
        vertx.createHttpServer(new HttpServerOptions()
                        .setSsl(true)
                        .setKeyCertOptions(identity)
                        .setWebSocketSubProtocols(List.of("v4.channel.k8s.io")))
                .webSocketHandler(this::forward)
                .listen(port, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    private void forward(ServerWebSocket client) {
        paths.add(client.path());
        int target = Integer.parseInt(client.query().replaceFirst(".*port=(\\d+).*", "$1"));
        Future<NetSocket> pod = pods.connect(target, Ports.LOOPBACK);
        // Each channel opens with the port's number.
        client.writeBinaryMessage(frame(DATA).appendUnsignedShortLE(target));
        client.writeBinaryMessage(frame(ERRORS).appendUnsignedShortLE(target));
        client.binaryMessageHandler(
                message -> pod.onSuccess(socket -> socket.write(message.getBuffer(1, message.length()))));
        pod.onSuccess(socket -> socket.handler(
                        bytes -> client.writeBinaryMessage(frame(DATA).appendBuffer(bytes))))
                .onFailure(error -> client.writeBinaryMessage(frame(ERRORS).appendString("connection refused")));
    }

    private static Buffer frame(byte channel) {
        return Buffer.buffer().appendByte(channel);
    }

    /** A node whose kubelet this is. */
    TestNode node(String name) {
        return TestNode.node(name)
                .edit(node -> {
                    node.withObject("/status/daemonEndpoints/kubeletEndpoint").put("Port", port);
                    node.withArray("/status/addresses").removeAll();
                })
                .address(Ports.LOOPBACK)
                .withoutKubelet();
    }

    /** What was asked for, such as {@code /portForward/NAMESPACE/POD}. */
    List<String> paths() {
        return List.copyOf(paths);
    }

    @Override
    public void close() {
        vertx.close().toCompletionStage().toCompletableFuture().join();
    }
}
