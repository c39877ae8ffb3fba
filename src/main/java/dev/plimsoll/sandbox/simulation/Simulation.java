package dev.plimsoll.sandbox.simulation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Connections;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.sandbox.Scratch;
import dev.plimsoll.sandbox.Wait;
import dev.plimsoll.sandbox.controlplane.ClusterFiles;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The simulated side of a cluster: its kubelets and its metrics API, each started on request. */
public final class Simulation implements AutoCloseable {
    private final ClusterFiles files;
    private final Api api;
    private final Watches watches;
    private final Watch<ObjectNode> nodes;
    private final Watch<ObjectNode> pods;
    private final ResourceMetrics metrics;
    private @Nullable Kubelets kubelets;
    private @Nullable AggregatedApi metricsApi;

    public Simulation(ClusterFiles files) {
        this.files = files;
        api = Connections.fromKubeconfig(Scratch.read(files.kubeletKubeconfig()));
        watches = new Watches(api);
        nodes = watches.watch(ResourceType.NODE);
        pods = watches.watch(ResourceType.POD);
        metrics = new ResourceMetrics(api, nodes, pods);
        Wait.until("the simulation has seen the cluster", () -> nodes.loaded() && pods.loaded());
    }

    public Watch<ObjectNode> nodes() {
        return nodes;
    }

    public Watch<ObjectNode> pods() {
        return pods;
    }

    public ResourceMetrics metrics() {
        return metrics;
    }

    public void startKubelets(Duration statusPeriod) {
        stopKubelets();
        kubelets = Kubelets.start(api, nodes, pods, statusPeriod);
    }

    public void stopKubelets() {
        if (kubelets != null) {
            kubelets.close();
            kubelets = null;
        }
    }

    public void startMetricsApi(Vertx vertx) {
        stopMetricsApi();
        metricsApi = AggregatedApi.serve(vertx, api, files, ResourceMetrics.GROUP, ResourceMetrics.VERSION, metrics);
    }

    /** The API stays registered, and fails as it does when metrics-server is down. */
    public void stopMetricsApi() {
        if (metricsApi != null) {
            metricsApi.close();
            metricsApi = null;
        }
    }

    @Override
    public void close() {
        stopKubelets();
        stopMetricsApi();
        watches.close();
        api.close();
    }
}
