package dev.plimsoll.console;

import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.overcommit.NodeOvercommitConfig;
import dev.plimsoll.placement.TasPolicy;
import dev.plimsoll.plan.Change;
import dev.plimsoll.plan.Effects;
import dev.plimsoll.plan.Step;
import java.util.List;
import java.util.Set;

/** What {@code plan} says of a TASPolicy or NodeOvercommitConfig. Only the running Plimsoll has the readings to tell. */
public final class PolicyEffects implements Effects {
    private final ConsoleAddress address;

    public PolicyEffects(ConsoleAddress address) {
        this.address = address;
    }

    @Override
    public List<String> of(Api api, List<Change> changes) {
        Set<String> kinds = Set.of(TasPolicy.TYPE.qualifiedPlural(), NodeOvercommitConfig.TYPE.qualifiedPlural());
        List<Step.Apply> applied = changes.stream()
                .filter(change -> kinds.contains(change.target().type().qualifiedPlural()))
                .flatMap(change -> change.plan().steps().stream())
                .filter(Step.Apply.class::isInstance)
                .map(Step.Apply.class::cast)
                .toList();
        if (applied.isEmpty()) {
            return List.of();
        }
        try (ConsoleClient console = new ConsoleClient(() -> api, address)) {
            return applied.stream()
                    .flatMap(step -> effects(console, step).stream()
                            .map(effect -> step.target() + " " + ExplanationText.printable(effect)))
                    .toList();
        } catch (ConsoleException | ApiException e) {
            return List.of("on nodes, not known: " + e.getMessage());
        }
    }

    private static List<String> effects(ConsoleClient console, Step.Apply step) {
        try {
            return console.whatIf(step.body()).summary();
        } catch (ConsoleException e) {
            return List.of("could not be previewed: " + e.getMessage());
        }
    }
}
