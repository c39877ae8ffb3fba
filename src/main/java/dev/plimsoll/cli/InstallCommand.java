package dev.plimsoll.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Manifest;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.plan.Client;
import dev.plimsoll.plan.Ensurer;
import dev.plimsoll.plan.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "install",
        description = "Install or upgrade Plimsoll, in the namespace " + Installation.NAMESPACE + ".")
final class InstallCommand implements Callable<Integer> {
    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Mixin
    private OverrideOptions overrides = new OverrideOptions();

    @Option(names = "--image", paramLabel = "IMAGE", description = "Plimsoll's container image.")
    private @Nullable String image;

    @Option(names = "--dry-run", description = "Only show what would change.")
    private boolean dryRun;

    @Option(names = "--wait", description = "Then wait until the replicas are ready.")
    private boolean wait;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "The limit of each wait (5m).")
    private Duration timeout = Duration.ofMinutes(5);

    @Parameters(paramLabel = "SERVE_FLAG", description = "After --, flags for the replicas' serve command.")
    private List<String> serveFlags = new ArrayList<>();

    @Override
    public Integer call() {
        Settings settings = checkedServeFlags();
        List<Manifest> manifests = manifests();
        try (Api api = connection.open()) {
            WriteStop stop = new WriteStop(api, ResourceType.LEASE.named(Installation.NAMESPACE, settings.leaseName()));
            List<Ensurer> parts = new ArrayList<>();
            parts.add(new Installation(api, Installation.NAMESPACE)
                    .install(manifests, overrides.in(Installation.NAMESPACE)));
            stop.lift("let the replicas write again").steps().forEach(step -> parts.add(Installation.change(step)));
            Ensurer plan = Ensurer.all(parts);
            ChangeReport report = new ChangeReport(output);
            if (dryRun) {
                return report.preview(plan, List.of());
            }
            plan.ensure(Client.direct(api, timeout, report::progress));
            if (wait) {
                new Waits(api, timeout).untilReady(plan.held(), System.err::println);
            }
            return report.done(plan);
        }
    }

    /** A typing error should fail here, not in a pod that keeps restarting. */
    private Settings checkedServeFlags() {
        try {
            Settings settings = ServeOptions.parse(serveFlags).settings;
            settings.validate();
            return settings;
        } catch (ParameterException e) {
            throw new BadInputException("the flags for serve: " + e.getMessage(), e);
        }
    }

    private List<Manifest> manifests() {
        List<Manifest> manifests = Installation.manifests();
        ObjectNode container = Installation.container(manifests);
        if (image != null) {
            if (!image.matches("\\S+")) {
                throw new BadInputException("--image: \"" + image + "\" is not an image's name");
            }
            container.put("image", image);
        } else if (container.path("image").asText().equals(Installation.UNPUBLISHED_IMAGE)) {
            System.err.println("warning: no registry has the image " + Installation.UNPUBLISHED_IMAGE
                    + "; load it onto the nodes, or pass --image");
        }
        // The kubelet would read $(NAME) as a variable.
        serveFlags.forEach(flag -> container.withArray("args").add(flag.replace("$", "$$")));
        return manifests;
    }
}
