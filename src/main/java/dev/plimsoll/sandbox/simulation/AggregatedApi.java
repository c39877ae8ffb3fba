package dev.plimsoll.sandbox.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.Scratch;
import dev.plimsoll.sandbox.Seeder;
import dev.plimsoll.sandbox.Wait;
import dev.plimsoll.sandbox.controlplane.ClusterFiles;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Serves one read-only API group from this process, behind the real API server's aggregator. */
public final class AggregatedApi implements AutoCloseable {
    /** Answers GET requests, off the event loop. */
    @FunctionalInterface
    public interface Backend {
        /**
         * Empty for a 404.
         *
         * @param path what follows the group and version, such as {@code [nodes, node-1]}; empty for discovery
         */
        Optional<? extends JsonNode> get(List<String> path, Map<String, String> parameters);
    }

    private final Api api;
    private final ObjectRef apiService;
    private final HttpServer server;

    private AggregatedApi(Api api, ObjectRef apiService, HttpServer server) {
        this.api = api;
        this.apiService = apiService;
        this.server = server;
    }

    /** Returns once the API server passes requests on. */
    public static AggregatedApi serve(
            Vertx vertx, Api api, ClusterFiles files, String group, String version, Backend backend) {
        String root = "/apis/" + group + "/" + version;
        PemKeyCertOptions identity = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(Scratch.read(files.certificate())))
                .setKeyValue(Buffer.buffer(Scratch.read(files.key())));
        HttpServer server = vertx.createHttpServer(
                        new HttpServerOptions().setSsl(true).setKeyCertOptions(identity))
                .requestHandler(request -> answer(vertx, request, root, backend))
                .listen(Ports.reserve(), Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join();

        Seeder seeder = new Seeder(api);
        String serviceName = (version + "." + group).replace('.', '-');
        ObjectNode service =
                seeder.type("v1", "Service").named("kube-system", serviceName).skeleton();
        service.putObject("spec").put("type", "ExternalName").put("externalName", "localhost");
        seeder.apply(service);
        ObjectRef ref = seeder.type("apiregistration.k8s.io/v1", "APIService").named(version + "." + group);
        ObjectNode apiService = ref.skeleton();
        apiService
                .putObject("spec")
                .put("group", group)
                .put("version", version)
                .put("groupPriorityMinimum", 100)
                .put("versionPriority", 100)
                .put("insecureSkipTLSVerify", true)
                .putObject("service")
                .put("namespace", "kube-system")
                .put("name", serviceName)
                .put("port", server.actualPort());
        seeder.apply(apiService);
        Wait.until(group + " is served", () -> reachable(api, root));
        return new AggregatedApi(api, ref, server);
    }

    private static boolean reachable(Api api, String root) {
        try {
            return api.find(root).isPresent();
        } catch (ApiException notYet) {
            return false;
        }
    }

    private static void answer(Vertx vertx, HttpServerRequest request, String root, Backend backend) {
        Map<String, String> parameters = new HashMap<>();
        request.params().forEach(parameter -> parameters.put(parameter.getKey(), parameter.getValue()));
        String path = URI.create(request.path()).getPath();
        if (!request.method().equals(HttpMethod.GET) || !(path + "/").startsWith(root + "/")) {
            refuse(request, 404, path + " is not served");
            return;
        }
        List<String> segments = Splitter.on('/').omitEmptyStrings().splitToList(path.substring(root.length()));
        vertx.executeBlocking(() -> backend.get(segments, parameters), false)
                .onSuccess(found -> found.ifPresentOrElse(
                        body -> reply(request, 200, body), () -> refuse(request, 404, path + " was not found")))
                .onFailure(error -> refuse(request, 500, String.valueOf(error.getMessage())));
    }

    private static void refuse(HttpServerRequest request, int code, String message) {
        reply(
                request,
                code,
                Json.object()
                        .put("apiVersion", "v1")
                        .put("kind", "Status")
                        .put("status", "Failure")
                        .put("reason", code == 404 ? "NotFound" : "InternalError")
                        .put("code", code)
                        .put("message", message));
    }

    private static void reply(HttpServerRequest request, int code, JsonNode body) {
        request.response()
                .setStatusCode(code)
                .putHeader("Content-Type", Api.JSON)
                .end(body.toString());
    }

    /** Makes the cluster forget the group. After {@link #close} alone it is registered, but down. */
    public void unregister() {
        api.send("DELETE", apiService.path(), Api.JSON, null, Api.TIMEOUT);
    }

    @Override
    public void close() {
        server.close().toCompletionStage().toCompletableFuture().join();
    }
}
