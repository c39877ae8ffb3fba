package dev.plimsoll.cli.apply;

import dev.plimsoll.applyset.verbs.ApplyOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The consents that some changes need. */
public final class OverrideOptions {
    @Option(names = "--force-conflicts", description = "Take fields from other managers, and objects from other sets.")
    boolean force;

    @Option(
            names = "--recreate",
            description = "Delete and create again an object whose change is not allowed in place.")
    boolean recreate;

    @Option(
            names = "--allow-data-loss",
            paramLabel = "KIND/[NAMESPACE/]NAME",
            description = "Let --recreate delete this volume, claim, or owner of claims. Repeatable.")
    List<String> dataLoss = new ArrayList<>();

    public ApplyOptions in(String namespace) {
        return ApplyOptions.in(namespace)
                .forcing(force ? ApplyOptions.Force.ALWAYS : ApplyOptions.Force.NEVER)
                .recreating(recreate)
                .allowingDataLoss(dataLoss);
    }
}
