package dev.plimsoll.explanation;

import dev.plimsoll.explanation.PodExplanation.Permission;
import dev.plimsoll.runtime.kube.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the features have said of a pod so far, in one request. See {@link PodExplanation}. */
public final class PodFindings {
    public @Nullable String policy;
    public final List<String> notes = new ArrayList<>();
    public final List<PodExplanation.Candidate> nodes = new ArrayList<>();
    public String move = "";
    public Permission eviction = Permission.yes("no guard or disruption budget stands in the way");
    public Permission deletion = Permission.yes("nothing of Plimsoll's holds it");

    /** Why a dry run of its eviction did not get past admission; empty if it did. */
    public String admissionFailure = "";

    /** Takes in the API server's refusal of that dry run. */
    public void evictionRefused(ApiException refused) {
        // Budgets are looked at after admission, and do not apply to deletion.
        Optional<String> budget = refused.status()
                .at("/details/causes")
                .valueStream()
                .filter(cause -> cause.path("reason").asText().equals("DisruptionBudget"))
                .map(cause -> cause.path("message").asText())
                .findFirst();
        if (budget.isPresent()) {
            eviction = Permission.no(budget.get());
            return;
        }
        admissionFailure = String.valueOf(refused.getMessage());
        eviction = admissionFailure.startsWith("admission webhook")
                ? Permission.no(admissionFailure)
                : Permission.unknown("an eviction could not be tried: " + admissionFailure);
    }
}
