package dev.plimsoll.cli.install;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.Waits;
import dev.plimsoll.cli.ConnectionOptions;
import dev.plimsoll.cli.OutputOptions;
import dev.plimsoll.cli.apply.ChangeReport;
import dev.plimsoll.cli.apply.OverrideOptions;
import dev.plimsoll.cli.serve.ServeOptions;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "install",
        description = "Install or upgrade Plimsoll, in the namespace " + Installation.NAMESPACE + ".")
public final class InstallCommand implements Callable<Integer> {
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

    @Option(
            names = "--features",
            paramLabel = "NAME,...",
            description = "The features to run, and to grant rights for. Short for -- --features.")
    private @Nullable String features;

    @Option(
            names = "--drop-flag",
            paramLabel = "NAME",
            description = "Do not keep this flag of the installed replicas, such as dry-run. Repeatable.")
    private List<String> droppedFlags = new ArrayList<>();

    @Option(names = "--reset-flags", description = "Keep none of the installed replicas' flags.")
    private boolean resetFlags;

    @Parameters(paramLabel = "SERVE_FLAG", description = "After --, flags to add to the replicas' serve command.")
    private List<String> serveFlags = new ArrayList<>();

    @Override
    public Integer call() {
        if (image != null && !image.matches("\\S+")) {
            throw new BadInputException("--image: \"" + image + "\" is not an image's name");
        }
        try (Api api = connection.open()) {
            Installation installation = new Installation(api, Installation.NAMESPACE);
            JsonNode installed = installation.installedContainer();
            InstalledFlags before = InstalledFlags.in(installed);
            InstalledFlags flags = flagsAfter(before);
            flags.comparedTo(before).forEach(line -> System.err.println("Flags of serve: " + line));
            ServeOptions serve = flags.check(installed);
            List<Manifest> manifests =
                    Installation.manifests(serve.features.parsed().unneededRights());
            ObjectNode container = Installation.container(manifests);
            container.put("image", image(container.path("image").asText(), installed));
            flags.addTo(container);
            InstalledFlags.keepVariables(installed, container);

            LeaseBlock block =
                    new LeaseBlock(api, ResourceType.LEASE.named(Installation.NAMESPACE, serve.settings.leaseName()));
            List<Ensurer> parts = new ArrayList<>();
            parts.add(installation.install(manifests, overrides.in(Installation.NAMESPACE)));
            block.lift("let the replicas write again").steps().forEach(step -> parts.add(Installation.change(step)));
            Ensurer plan = Ensurer.all(parts);
            ChangeReport report = new ChangeReport(output);
            if (dryRun) {
                return report.preview(plan, List.of());
            }
            plan.ensure(Client.direct(api, timeout, report::progress));
            if (wait) {
                new Waits(api, timeout).untilReady(plan.applied(), System.err::println);
            }
            return report.done(plan);
        }
    }

    private InstalledFlags flagsAfter(InstalledFlags before) {
        List<String> given = new ArrayList<>(serveFlags);
        if (features != null) {
            given.add("--features=" + features);
        }
        return before.changed(
                InstalledFlags.of(given),
                resetFlags ? List.copyOf(before.words().keySet()) : droppedFlags);
    }

    /** A released binary brings its own image. Any other must not put one that no registry has in place of one that runs. */
    private String image(String bundled, JsonNode installed) {
        String chosen = requireNonNullElse(
                image,
                bundled.equals(Installation.UNPUBLISHED_IMAGE)
                        ? installed.path("image").asText(bundled)
                        : bundled);
        if (image == null && chosen.equals(Installation.UNPUBLISHED_IMAGE)) {
            System.err.println(
                    "warning: no registry has the image " + chosen + "; load it onto the nodes, or pass --image");
        }
        return chosen;
    }
}
