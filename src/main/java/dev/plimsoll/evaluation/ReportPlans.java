package dev.plimsoll.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.evaluation.api.Phase;
import dev.plimsoll.evaluation.policy.PolicyId;
import dev.plimsoll.evaluation.policy.PolicyKind;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Precondition;
import dev.plimsoll.plan.Step;
import java.util.List;
import java.util.Optional;

/** The next write that a local report needs. Each carries the version that was read, so plans have one step. */
final class ReportPlans {
    /** The revision of the policy that a report is of, so that a restart can tell a changed policy from an old one. */
    static final String REVISION = "plimsoll.dev/policy-revision";

    private static final String FAILURE = "agentFailureMessage";

    private ReportPlans() {}

    /** With no result there is nothing to create: an empty report would read as healthy, or as no match. */
    static Plan update(StoredPolicy policy, Evaluated outcome, String namespace, Optional<ObjectNode> stored) {
        PolicyId id = policy.id();
        if (outcome instanceof Evaluated.Succeeded done) {
            ObjectNode wanted = id.report(namespace, done.result());
            wanted.withObject("/metadata/annotations").put(REVISION, policy.revision());
            String summary = done.result().summary();
            return stored.map(report -> first(write(id, report, wanted, summary), tidy(id, report, "")))
                    .orElseGet(() -> Plan.of(new Step.Create(id.reportIn(namespace), wanted, summary)));
        }
        return outcome instanceof Evaluated.Failed failed
                ? stored.map(report -> tidy(id, report, failed.problem())).orElse(Plan.EMPTY)
                : Plan.EMPTY;
    }

    /**
     * The phase is set before the spec. The other way round, a crash between the two would leave a new result marked as
     * already delivered.
     */
    private static Plan write(PolicyId id, ObjectNode report, ObjectNode wanted, String summary) {
        ObjectNode merged = report.deepCopy();
        for (String part : List.of("/metadata/labels", "/metadata/annotations")) {
            wanted.at(part).forEachEntry((key, value) -> merged.withObject(part).set(key, value));
        }
        merged.set("spec", wanted.path("spec").deepCopy());
        if (report.path("spec").has("cloudEvents")) {
            merged.withObjectProperty("spec").set("cloudEvents", report.at("/spec/cloudEvents"));
        }
        ObjectNode patch = Json.mergePatch(report, merged);
        if (patch.isEmpty()) {
            return report.path("status").has("phase") ? Plan.EMPTY : setPhase(id, report, Phase.WaitingForDelivery);
        }
        return first(
                setPhase(id, report, Phase.WaitingForDelivery),
                Plan.of(new Step.Patch(
                        id.kind().reportType().of(report), "", Precondition.of(report), patch, summary)));
    }

    private static Plan tidy(PolicyId id, ObjectNode report, String failure) {
        return first(release(id, report), setStatus(id, report, FAILURE, failure));
    }

    private static Plan release(PolicyId id, ObjectNode report) {
        return is(report, Phase.Processed) ? Finalizers.removeFromReport(id.kind(), report) : Plan.EMPTY;
    }

    /** For the report of a policy that is going or gone. */
    static Plan retire(PolicyId id, ObjectNode report) {
        if (terminating(report)) {
            return release(id, report);
        }
        return first(
                id.kind().tracksDelivery() ? setPhase(id, report, Phase.WaitingForDelivery) : Plan.EMPTY,
                Plan.of(new Step.Delete(
                        id.kind().reportType().of(report), Precondition.of(report), "its policy was deleted")));
    }

    /** Whether a policy that is being deleted need wait for its report no longer. */
    static boolean retired(PolicyId id, Optional<ObjectNode> report) {
        return !id.kind().tracksDelivery()
                || report.map(held -> terminating(held) && is(held, Phase.Processed))
                        .orElse(true);
    }

    /** A management cluster keeps other clusters' reports too, and those are not this agent's to touch. */
    static boolean local(PolicyKind kind, JsonNode report) {
        return report.at("/spec/clusterName").asText().isEmpty()
                && report.path("spec").path(kind.nameField()).equals(report.at("/metadata/name"));
    }

    static boolean terminating(JsonNode report) {
        return report.path("metadata").hasNonNull("deletionTimestamp");
    }

    static boolean is(JsonNode report, Phase phase) {
        return report.at("/status/phase").asText().equals(phase.name());
    }

    static Plan setPhase(PolicyId id, JsonNode report, Phase phase) {
        return setStatus(id, report, "phase", phase.name());
    }

    /** Other fields of the status belong to the management side. An empty value removes the field. */
    private static Plan setStatus(PolicyId id, JsonNode report, String field, String value) {
        if (report.path("status").path(field).asText().equals(value)) {
            return Plan.EMPTY;
        }
        ObjectNode patch = Json.object();
        patch.putObject("status").put(field, Strings.emptyToNull(value));
        return Plan.of(new Step.Patch(
                id.kind().reportType().of(report), "status", Precondition.of(report), patch, "set its " + field));
    }

    private static Plan first(Plan preferred, Plan otherwise) {
        return preferred.isEmpty() ? otherwise : preferred;
    }
}
