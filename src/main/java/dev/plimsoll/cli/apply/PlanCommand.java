package dev.plimsoll.cli.apply;

import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.cli.FeatureRegistry;
import dev.plimsoll.console.client.ConsoleAddress;
import dev.plimsoll.console.client.PolicyEffects;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.runtime.kube.Api;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "plan", description = "Show what apply would change, field by field. Writes nothing.")
public final class PlanCommand implements Callable<Integer> {
    @Mixin
    private SetOptions options = new SetOptions();

    @Mixin
    private OverrideOptions overrides = new OverrideOptions();

    @Mixin
    private ConsoleAddress address = new ConsoleAddress();

    @Override
    public Integer call() {
        List<Manifest> manifests = options.files.readNoneEmpty();
        try (Api api = options.connection.open()) {
            ApplyOptions how = overrides.in(options.namespace(api));
            Ensurer plan = options.name == null
                    ? ApplySet.preview(api, manifests, how)
                    : options.set(api).apply(api, manifests, how);
            List<String> effects =
                    new PolicyEffects(address, manifests, FeatureRegistry.create()).of(api, plan.changes());
            return new ChangeReport(options.output).preview(plan, effects);
        }
    }
}
