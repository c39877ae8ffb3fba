package dev.plimsoll.cli.serve;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.cli.ExitCodes;
import dev.plimsoll.cli.OutputOptions;
import dev.plimsoll.console.client.Tunnel;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Connections;
import dev.plimsoll.runtime.loop.Controllers;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.demo.Demo;
import dev.plimsoll.sandbox.demo.Sandbox;
import dev.plimsoll.sandbox.demo.Tour;
import dev.plimsoll.sandbox.simulation.Kubelets;
import dev.plimsoll.sandbox.simulation.Simulation;
import io.quarkus.runtime.Quarkus;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

@Command(
        name = "sandbox",
        description = {
            "Serve on a throwaway local control plane with simulated nodes and the examples.",
            "Also takes the flags of serve, such as --http-port and --features."
        })
public final class SandboxCommand implements Serving {
    private static final int MOST_NODES = 5000;
    private static final Pattern FIXED =
            Pattern.compile("--(kubeconfig|context|bind-address|webhook-url|namespace)(=.*)?|-n.*");

    @Option(names = "--nodes", paramLabel = "N", description = "How many nodes to simulate (${DEFAULT-VALUE}).")
    private int nodes = 6;

    @Unmatched
    private List<String> serveFlags = new ArrayList<>();

    private @Nullable Sandbox sandbox;

    @Override
    public ServeOptions serveOptions() {
        if (nodes < 1 || nodes > MOST_NODES) {
            throw new BadInputException("--nodes must be from 1 to " + MOST_NODES);
        }
        serveFlags.stream().filter(FIXED.asMatchPredicate()).findFirst().ifPresent(flag -> {
            throw new BadInputException(flag + ": the sandbox runs only on its own cluster, on loopback");
        });
        List<String> flags =
                new ArrayList<>(List.of("--period=2s", "--api-auth=none", "--https-port=" + Sandbox.httpsPort()));
        flags.addAll(serveFlags);
        ServeOptions asked = ServeOptions.parse(flags);
        // Finds a bad flag before the cluster is started.
        asked.bootProperties();
        sandbox = Sandbox.open(asked.httpPort());
        flags.addAll(List.of(
                "--kubeconfig=" + sandbox.files().plimsollKubeconfig(),
                "--context=sandbox",
                "--namespace=plimsoll-system",
                "--bind-address=" + Ports.LOOPBACK,
                "--webhook-url=https://" + Ports.LOOPBACK + ":" + asked.httpsPort));
        return ServeOptions.parse(flags);
    }

    @Override
    public Integer call() throws Exception {
        Sandbox cluster = requireNonNull(sandbox);
        ExecutorService guide = Threads.pool("sandbox", 1);
        try (Api admin = Connections.open(cluster.files().kubeconfig(), null);
                Simulation simulation = new Simulation(cluster.files())) {
            Demo demo = new Demo(admin);
            demo.install();
            Tunnel.announceSandbox(admin, Launch.options().httpPort());
            simulation.startKubelets(Kubelets.STATUS_PERIOD);
            simulation.startMetricsApi(Beans.get(Vertx.class));
            if (!cluster.furnished()) {
                demo.furnish(nodes);
                cluster.markFurnished();
                guide.execute(() -> show(cluster, demo, simulation));
            }
            return Serving.super.call();
        } finally {
            guide.shutdownNow();
        }
    }

    private static void show(Sandbox cluster, Demo demo, Simulation simulation) {
        try {
            demo.startWorkloads(Beans.get(Controllers.class), Beans.get(ClusterState.class));
            OutputOptions.text(Tour.welcome(cluster, Launch.options().address()));
            OutputOptions.text(Tour.placements(simulation));
        } catch (RuntimeException e) {
            if (!Thread.currentThread().isInterrupted()) {
                Quarkus.asyncExit(ExitCodes.report(e));
            }
        }
    }
}
