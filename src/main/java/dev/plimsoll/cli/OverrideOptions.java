package dev.plimsoll.cli;

import dev.plimsoll.plan.ApplyOptions;
import picocli.CommandLine.Option;

/** The consents that some changes need. */
final class OverrideOptions {
    @Option(names = "--force-conflicts", description = "Take fields from other managers, and objects from other sets.")
    boolean force;

    @Option(
            names = "--recreate",
            description = "Delete and create again an object whose change is not allowed in place.")
    boolean recreate;

    ApplyOptions in(String namespace) {
        return ApplyOptions.in(namespace)
                .forcing(force ? ApplyOptions.Force.ALWAYS : ApplyOptions.Force.NEVER)
                .recreating(recreate);
    }
}
