package dev.plimsoll.cli.install;

import dev.plimsoll.cli.ConnectionOptions;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code pause} and {@code resume} have in common. */
final class BrakeOptions {
    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "Plimsoll's own namespace (${DEFAULT-VALUE}).")
    private String namespace = Installation.NAMESPACE;

    ObjectRef pause() {
        return Brake.pauseObject(namespace);
    }

    /** Out of habit {@code -n} may name a workload's namespace, where a pause would hold nothing back. */
    void warnUnlessServed(Api api) {
        ObjectRef lease = ResourceType.LEASE.named(namespace, new Settings().leaseName());
        try {
            if (api.find(lease).isEmpty()) {
                System.err.println("warning: no Plimsoll holds the Lease " + lease.key()
                        + "; the pause counts only if --namespace is Plimsoll's own");
            }
        } catch (ApiException e) {
            // Whoever may pause need not be allowed to read leases.
            if (!e.forbidden()) {
                throw e;
            }
        }
    }

    void write(Api api, Step step) {
        Outcome outcome = new StepRunner(api).run(step);
        ApiException error = outcome.error();
        if (error != null && error.notFound()) {
            throw new BadInputException(
                    "there is no namespace " + namespace + "; name Plimsoll's own with --namespace");
        } else if (error != null) {
            throw error;
        }
    }
}
