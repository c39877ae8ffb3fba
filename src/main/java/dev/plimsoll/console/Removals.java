package dev.plimsoll.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.console.PodExplanation.Permission;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.feature.guard.Guards;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Whether a pod may go now. The answer is the API server's own, to an eviction that is only a dry run: that passes
 * through the guards and the disruption budgets as a real one would, and changes nothing.
 */
@ApplicationScoped
class Removals {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final Pattern BY_GUARD =
            Pattern.compile("admission webhook \"guard\\.plimsoll\\.dev\" denied the request: (.*)", Pattern.DOTALL);

    record Outlook(Permission eviction, Permission deletion) {}

    private final Api api;
    private final Guards guards;

    Removals(Api api, Guards guards) {
        this.api = api;
        this.guards = guards;
    }

    Outlook of(PodInfo pod) {
        ObjectNode eviction =
                pod.ref().skeleton().put("apiVersion", "policy/v1").put("kind", "Eviction");
        eviction.withArray("/deleteOptions/dryRun").add("All");
        try {
            api.send("POST", pod.ref().path() + "/eviction?dryRun=All", Api.JSON, eviction, TIMEOUT);
            return new Outlook(
                    Permission.yes("no guard or disruption budget stands in the way"), unheld(guards.protection(pod)));
        } catch (ApiException refused) {
            return after(refused, guards.protection(pod));
        }
    }

    static Outlook after(ApiException refused, Guards.Protection protection) {
        String message = String.valueOf(refused.getMessage());
        Matcher byGuard = BY_GUARD.matcher(message);
        if (byGuard.matches()) {
            Permission held = Permission.no(byGuard.group(1));
            return new Outlook(held, held);
        }
        // Budgets are looked at after the guards, and do not apply to deletion.
        Optional<String> budget = refused.status()
                .at("/details/causes")
                .valueStream()
                .filter(cause -> cause.path("reason").asText().equals("DisruptionBudget"))
                .map(cause -> cause.path("message").asText())
                .findFirst();
        if (budget.isPresent()) {
            return new Outlook(Permission.no(budget.get()), unheld(protection));
        }
        boolean guarded =
                !protection.guards().isEmpty() && protection.exemption().isEmpty();
        return new Outlook(
                message.startsWith("admission webhook")
                        ? Permission.no(message)
                        : Permission.unknown("an eviction could not be tried: " + message),
                guarded
                        ? Permission.unknown(names(protection) + " will ask the pod whether it is busy")
                        : unheld(protection));
    }

    private static Permission unheld(Guards.Protection protection) {
        if (protection.guards().isEmpty()) {
            return Permission.yes("no DeletionGuard holds it");
        }
        return Permission.yes(names(protection)
                + (protection.exemption().isEmpty()
                        ? " does not hold it now"
                        : " does not apply, as " + protection.exemption()));
    }

    private static String names(Guards.Protection protection) {
        return "DeletionGuard "
                + Names.few(protection.guards().stream().map(Guard::name).toList());
    }
}
