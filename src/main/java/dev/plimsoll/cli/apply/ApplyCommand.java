package dev.plimsoll.cli.apply;

import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.JobHistory;
import dev.plimsoll.applyset.verbs.Waits;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.runtime.kube.Api;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "apply", description = "Make a named set hold exactly these objects, pruning those that left it.")
public final class ApplyCommand implements Callable<Integer> {
    @Mixin
    private SetOptions options = new SetOptions();

    @Mixin
    private OverrideOptions overrides = new OverrideOptions();

    @Option(names = "--wait", description = "Then wait for rollouts, Jobs and Pods.")
    private boolean wait;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "The limit of each wait (5m).")
    private Duration timeout = Duration.ofMinutes(5);

    @Override
    public Integer call() {
        List<Manifest> manifests = options.files.readNoneEmpty();
        try (Api api = options.connection.open()) {
            JobHistory jobs = JobHistory.from(api, options.namespace(api), wait ? manifests : List.of());
            Ensurer plan = options.set(api).apply(api, manifests, overrides.in(options.namespace(api)));
            ChangeReport report = new ChangeReport(options.output);
            plan.ensure(Client.direct(api, timeout, report::progress));
            if (wait) {
                new Waits(api, timeout).untilReady(plan.applied(), jobs, System.err::println);
            }
            return report.done(plan);
        }
    }
}
