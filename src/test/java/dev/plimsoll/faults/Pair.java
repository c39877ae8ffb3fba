package dev.plimsoll.faults;

import static org.awaitility.Awaitility.await;

import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.Scratch;
import dev.plimsoll.testing.Balancer;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** Two replicas with every feature on, connected as pods are: by a token file, and behind a Service. */
final class Pair implements AutoCloseable {
    record Member(Replica process, Front front) {}

    // Its own, as reopening every watch at once keeps a thread busy with handshakes for seconds.
    private final Vertx vertx =
            Vertx.vertx(new VertxOptions().setEventLoopPoolSize(2).setUseDaemonThread(true));
    private final TestCluster cluster;
    private final List<Front> fronts;
    private final List<Member> serving = new CopyOnWriteArrayList<>();
    private final List<Replica> started = new ArrayList<>();
    private final List<Balancer> service;
    private final Path tokenFile;

    Pair(TestCluster cluster, Facts facts) {
        this.cluster = cluster;
        fronts = List.of(
                new Front(vertx, cluster.controlPlane(), facts), new Front(vertx, cluster.controlPlane(), facts));
        tokenFile = Scratch.write(cluster.files().folder().resolve("token"), newToken());
        service = List.of(
                new Balancer(
                        cluster.extenderPort(),
                        () -> processes().stream().map(Replica::httpPort).toList()),
                new Balancer(
                        cluster.webhookPort(),
                        () -> processes().stream().map(Replica::httpsPort).toList()));
    }

    /** Starts those that are missing, and waits until they are ready. */
    void replenish() {
        fronts.stream()
                .filter(front -> serving.stream().noneMatch(member -> member.front.equals(front)))
                .map(front -> new Member(launch(front), front))
                .toList()
                .forEach(this::admit);
    }

    private Replica launch(Front front) {
        int http = Ports.reserve();
        int https = Ports.reserve();
        List<String> command = new ArrayList<>(Cli.launcher(Cli.executable(), "-Xmx384m"));
        if (!Cli.isNative()) {
            // Or three in four full collections leave dead space behind, which the soak's histogram counts as live.
            command.add(1, "-XX:MarkSweepAlwaysCompactCount=1");
        }
        command.addAll(List.of(
                "serve",
                "--features=placement,overcommit,rebalance,guard,evaluation,resourcesets",
                "--bind-address=" + Ports.LOOPBACK,
                "--http-port=" + http,
                "--https-port=" + https,
                "--webhook-url=https://" + Ports.LOOPBACK + ":" + cluster.webhookPort(),
                timed("--period", 0.5),
                timed("--lease-duration", 5),
                "--max-metric-age=" + Rules.MAX_METRIC_AGE.toSeconds() + "s",
                timed("--metric-timeout", 2),
                timed("--probe-timeout", 1),
                timed("--script-timeout", 2),
                timed("--overcommit-rise-every", 2),
                timed("--overcommit-window", 4)));
        Replica replica = cluster.launch(
                Cli.command(command)
                        .in(cluster.files().folder())
                        .env("KUBERNETES_SERVICE_HOST", Ports.LOOPBACK)
                        .env("KUBERNETES_SERVICE_PORT", String.valueOf(front.port()))
                        .env(
                                "KUBERNETES_CERTS_CA_FILE",
                                cluster.files().certificate().toString())
                        .env("KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", tokenFile.toString()),
                http,
                https);
        started.add(replica);
        return replica;
    }

    private static String timed(String flag, double seconds) {
        return flag + "=" + Rules.seconds(seconds).toMillis() + "ms";
    }

    void admit(Member member) {
        member.process.awaitReady();
        serving.add(member);
    }

    /** Takes it out of the Service. Connections that are open stay so. */
    void stopRouting(Member member) {
        serving.remove(member);
    }

    /** Takes it out of the Service, and ends the connections that lead to it. */
    void withdraw(Member member) {
        stopRouting(member);
        Set<Integer> ports = Set.of(member.process.httpPort(), member.process.httpsPort());
        service.forEach(balancer -> balancer.drop(ports::contains));
    }

    /** Makes every caller connect anew. */
    void reconnect() {
        service.forEach(balancer -> balancer.drop(port -> true));
    }

    List<Replica> processes() {
        return serving.stream().map(Member::process).toList();
    }

    List<Front> fronts() {
        return fronts;
    }

    Member leader() {
        return await().atMost(Eventually.LIMIT)
                .until(
                        () -> serving.stream()
                                .filter(member -> member.process.leading())
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    Member other(Member member) {
        return serving.stream()
                .filter(other -> !other.equals(member))
                .findFirst()
                .orElseThrow();
    }

    /** Replaces the file as the kubelet does, and gives the old token. */
    String rotateToken() throws IOException {
        String old = Files.readString(tokenFile);
        Files.move(
                Files.writeString(tokenFile.resolveSibling("token.next"), newToken()),
                tokenFile,
                StandardCopyOption.ATOMIC_MOVE);
        return old;
    }

    private String newToken() {
        return cluster.token(TestCluster.NAMESPACE, "plimsoll");
    }

    /** Also of those that were killed. */
    void saveLogs(Path folder) throws IOException {
        for (int i = 0; i < started.size(); i++) {
            Files.writeString(
                    folder.resolve("replica-" + (i + 1) + ".log"),
                    started.get(i).log());
        }
    }

    @Override
    public void close() throws IOException {
        started.forEach(Replica::kill);
        vertx.close();
        for (Balancer balancer : service) {
            balancer.close();
        }
    }
}
