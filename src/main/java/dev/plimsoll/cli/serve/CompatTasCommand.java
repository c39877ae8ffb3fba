package dev.plimsoll.cli.serve;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** TAS's flags, with one dash or two, as Go reads them. */
@Command(
        name = "tas",
        description = "Stand in for Intel's Telemetry Aware Scheduling extender: mutual TLS on one port.")
final class CompatTasCommand implements Serving {

    @Option(
            names = {"-kubeConfig", "--kubeConfig"},
            paramLabel = "FILE",
            description = "The kubeconfig, outside a cluster (~/.kube/config).")
    private @Nullable String kubeconfig;

    @Option(
            names = {"-port", "--port"},
            paramLabel = "PORT",
            description = "The HTTPS port (${DEFAULT-VALUE}).")
    private int port = 9001;

    @Option(
            names = {"-cert", "--cert"},
            paramLabel = "FILE",
            required = true,
            description = "The serving certificate.")
    private String cert = "";

    @Option(
            names = {"-key", "--key"},
            paramLabel = "FILE",
            required = true,
            description = "Its key. Unlike TAS, there is no default, as that was the cluster CA's own.")
    private String key = "";

    @Option(
            names = {"-cacert", "--cacert"},
            paramLabel = "FILE",
            description = "The CA of the scheduler's certificate (${DEFAULT-VALUE}).")
    private String clientCa = "/etc/kubernetes/pki/ca.crt";

    @Option(
            names = {"-syncPeriod", "--syncPeriod"},
            paramLabel = "DURATION",
            description = "Time between metric refreshes and between passes (5s).")
    private Duration period = Duration.ofSeconds(5);

    @Mixin
    private KlogOptions logging = new KlogOptions();

    @Parameters(paramLabel = "SERVE-FLAG", description = "After --, any flags of serve.")
    private List<String> more = List.of();

    @Override
    public ServeOptions serveOptions() {
        List<String> flags = new ArrayList<>(List.of(
                "--http-port=-1",
                "--https-port=" + port,
                "--tls-cert=" + cert,
                "--tls-key=" + key,
                "--client-ca=" + clientCa,
                "--period=" + period.toMillis() + "ms",
                "--max-metric-age=" + Math.max(Duration.ofMinutes(3).toMillis(), 3 * period.toMillis()) + "ms"));
        if (more.stream().noneMatch(flag -> flag.startsWith("--features"))) {
            flags.add("--features=placement");
        }
        // As in TAS, a pod's own service account wins over the flag.
        if (kubeconfig != null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            flags.add("--kubeconfig=" + kubeconfig);
        }
        flags.addAll(logging.serveFlags());
        flags.addAll(more);
        return ServeOptions.parse(flags);
    }

    @Override
    public Integer call() throws Exception {
        leadAloneUnlessAllowedALease();
        return Serving.super.call();
    }
}
