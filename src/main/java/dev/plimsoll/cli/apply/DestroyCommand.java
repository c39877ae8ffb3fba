package dev.plimsoll.cli.apply;

import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.runtime.kube.Api;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "destroy", description = "Remove every object of a named set, in reverse order.")
public final class DestroyCommand implements Callable<Integer> {
    @Mixin
    private SetOptions options = new SetOptions();

    @Option(names = "--dry-run", description = "Only show what would be removed.")
    private boolean dryRun;

    @Option(
            names = "--wait",
            arity = "0..1",
            defaultValue = "true",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Wait for each stage to be gone before removing the next (true).")
    private boolean wait;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "The limit of each wait (5m).")
    private Duration timeout = Duration.ofMinutes(5);

    @Override
    public Integer call() {
        List<Manifest> manifests = options.files.given() ? options.files.readNoneEmpty() : List.of();
        try (Api api = options.connection.open()) {
            Ensurer plan = options.set(api).destroy(api, manifests, ApplyOptions.in(options.namespace(api)));
            ChangeReport report = new ChangeReport(options.output);
            if (plan.changes().isEmpty()) {
                System.err.println(
                        "The set " + options.name + " of namespace " + options.namespace(api) + " holds nothing.");
            }
            if (dryRun) {
                return report.preview(plan, List.of());
            }
            plan.ensure(Client.direct(api, timeout, report::progress).awaitingDeletions(wait));
            return report.done(plan);
        }
    }
}
