package dev.plimsoll.cli.serve;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import dev.plimsoll.feature.evaluation.agent.Diagnostics;
import dev.plimsoll.model.text.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that Sveltos gives its agent. */
@Command(
        name = "sveltos-agent",
        description = "Stand in for the Sveltos agent: evaluate the policies that Sveltos deployed.")
final class CompatSveltosAgentCommand implements Serving {
    private static final String KEEP_REPORTS = "do-not-send-reports";
    private static final String MANAGED = "managed-cluster";
    private static final String OFF = "0";

    @Option(
            names = "--run-mode",
            paramLabel = "MODE",
            description = "Anything but ${DEFAULT-VALUE} copies reports to the management cluster.")
    private String runMode = KEEP_REPORTS;

    @Option(
            names = "--cluster-namespace",
            paramLabel = "NAME",
            description = "This cluster's namespace in the management cluster.")
    private String clusterNamespace = "";

    @Option(names = "--cluster-name", paramLabel = "NAME", description = "This cluster's name there.")
    private String clusterName = "";

    @Option(names = "--cluster-type", paramLabel = "TYPE", description = "Capi or Sveltos.")
    private String clusterType = "";

    @Option(
            names = "--version",
            paramLabel = "VERSION",
            description = "The version of Sveltos to announce, which must be the management cluster's.")
    private String version = "";

    @Option(names = "--current-cluster", paramLabel = "WHERE", description = "Only ${DEFAULT-VALUE} is supported.")
    private String currentCluster = MANAGED;

    @Option(
            names = "--health-addr",
            paramLabel = "[HOST]:PORT",
            description = "Where /healthz and /readyz are (${DEFAULT-VALUE}).")
    private String healthAddress = ":9440";

    @Option(
            names = "--diagnostics-address",
            paramLabel = "[HOST]:PORT",
            description = "Where /metrics is (${DEFAULT-VALUE}); 0 for nowhere.")
    private String diagnosticsAddress = ":8443";

    @Option(
            names = "--insecure-diagnostics",
            arity = "0..1",
            paramLabel = "BOOL",
            description = "Serve /metrics over plain HTTP, to anyone.")
    private boolean insecureDiagnostics;

    @Option(names = "--kube-api-qps", paramLabel = "N", description = "Most writes a second (40).")
    private double writeRate = 40;

    @Option(
            names = {"--kube-api-burst", "--webhook-port"},
            hidden = true)
    int ignored;

    @Option(
            names = "--sync-period",
            paramLabel = "DURATION",
            description = "Evaluate every policy this often, even if nothing changed (10m).")
    private Duration syncPeriod = Duration.ofMinutes(10);

    @Option(
            names = "--discard-managed-fields",
            arity = "0..1",
            paramLabel = "BOOL",
            description = "Drop metadata.managedFields from the objects that policies see.")
    private boolean discardManagedFields;

    @Option(
            names = "--enable-nats-watcher",
            arity = "0..1",
            paramLabel = "BOOL",
            description = "Only false is supported.")
    private boolean nats;

    @Option(names = "--kubeconfig", paramLabel = "FILE", description = "The kubeconfig, outside a cluster.")
    private @Nullable String kubeconfig;

    @Mixin
    private KlogOptions logging = new KlogOptions();

    @Parameters(paramLabel = "SERVE-FLAG", description = "After --, any flags of serve.")
    private List<String> more = List.of();

    @Override
    public ServeOptions serveOptions() {
        refuseUnsupported();
        HostAndPort health = address("--health-addr", healthAddress).orElse(HostAndPort.fromParts("127.0.0.1", 0));
        var unused = diagnostics();
        String namespace = Strings.emptyToNull(System.getenv("NAMESPACE"));
        List<String> flags = new ArrayList<>(List.of(
                "--features=evaluation",
                "--as-sveltos-agent=" + version,
                "--namespace=" + requireNonNullElse(namespace, "projectsveltos"),
                "--bind-address=" + health.getHost(),
                "--http-port=" + health.getPort(),
                "--https-port=-1",
                "--period=1s",
                "--write-rate=" + (int) Math.ceil(writeRate),
                "--sync-period=" + syncPeriod.toMillis() + "ms",
                "--discard-managed-fields=" + discardManagedFields,
                "--cluster-namespace=" + clusterNamespace,
                "--cluster-name=" + clusterName,
                "--cluster-type=" + clusterType));
        if (!runMode.equals(KEEP_REPORTS)) {
            flags.add("--send-reports");
        }
        if (kubeconfig != null) {
            flags.add("--kubeconfig=" + kubeconfig);
        }
        flags.addAll(logging.serveFlags());
        flags.addAll(more);
        return ServeOptions.parse(flags);
    }

    private void refuseUnsupported() {
        if (!currentCluster.equals(MANAGED)) {
            throw new BadInputException("--current-cluster=" + currentCluster
                    + " is not supported: Plimsoll must run in the cluster that it evaluates, as " + MANAGED);
        }
        if (nats) {
            throw new BadInputException(
                    "--enable-nats-watcher=true is not supported: Plimsoll does not connect to NATS");
        }
        if (writeRate <= 0) {
            throw new BadInputException("--kube-api-qps must be more than 0");
        }
    }

    private Optional<HostAndPort> diagnostics() {
        return address("--diagnostics-address", diagnosticsAddress);
    }

    private static Optional<HostAndPort> address(String flag, String text) {
        if (text.equals(OFF)) {
            return Optional.empty();
        }
        try {
            HostAndPort given = HostAndPort.fromString(text);
            return Optional.of(
                    HostAndPort.fromParts(given.getHost().isEmpty() ? "0.0.0.0" : given.getHost(), given.getPort()));
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new BadInputException(flag + ": \"" + text + "\" is not an address, such as :9440", e);
        }
    }

    @Override
    public Integer call() throws Exception {
        leadAloneUnlessAllowedALease();
        diagnostics()
                .ifPresent(address ->
                        Beans.get(Diagnostics.class).listen(address.getHost(), address.getPort(), insecureDiagnostics));
        return Serving.super.call();
    }
}
