package dev.plimsoll.feature.evaluation.report;

import static dev.plimsoll.feature.evaluation.Policies.classifier;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.sveltos.SveltosReport.Phase;
import dev.plimsoll.feature.evaluation.Policies;
import dev.plimsoll.feature.evaluation.PolicyMetadata;
import dev.plimsoll.feature.evaluation.PolicyOutcome;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.runtime.lease.Freshness;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ReportPlansTest {
    private static final PolicyMetadata POLICY =
            PolicyMetadata.of(PolicyKind.CLASSIFIER, Policies.with(classifier("c", ""), "/metadata", "uid", "u"));
    private static final PolicyResult MATCH = new PolicyResult("{\"match\":true}", "matches", true, List.of(), false);
    private static final PolicyOutcome SUCCEEDED = new PolicyOutcome.Succeeded(MATCH, List.of());
    private static final PolicyOutcome FAILED = new PolicyOutcome.Failed(PolicyProblem.of("spec", "broken"));

    /** As the first release wrote it. */
    private static ObjectNode stored(Phase phase) {
        ObjectNode report = POLICY.id().report("own", MATCH);
        report.withObject("/metadata/annotations").put(ReportPlans.REVISION, POLICY.revision());
        report.putObject("status").put("phase", phase.name());
        return report;
    }

    private static Plan plan(PolicyOutcome outcome, boolean collected, Optional<ObjectNode> report) {
        return ReportPlans.update(
                POLICY, outcome, new ReportPlans.Destination("own", "own/plimsoll", collected), report);
    }

    private static String patch(Plan plan) {
        return ((Step.Patch) plan.steps().get(0)).patch().toString();
    }

    @Test
    void aReportThatNothingCollectsStopsWaitingForDelivery() {
        assertThat(patch(plan(SUCCEEDED, false, Optional.of(stored(Phase.WaitingForDelivery)))))
                .isEqualTo("{\"status\":{\"phase\":null}}");
    }

    @Test
    void namingTheLeaseDeliversNothingAgain() {
        ObjectNode report = stored(Phase.Processed);
        assertThat(patch(plan(SUCCEEDED, true, Optional.of(report))))
                .contains(Freshness.ANNOTATION)
                .doesNotContain("phase");
        report.withObject("/metadata/annotations").put(Freshness.ANNOTATION, "own/plimsoll");
        assertThat(plan(SUCCEEDED, true, Optional.of(report)).isEmpty()).isTrue();
    }

    @Test
    void aManagementClusterIsNeverGivenAReportWithoutAResult() {
        assertThat(plan(FAILED, true, Optional.empty()).isEmpty()).isTrue();
        assertThat(plan(FAILED, false, Optional.empty()).steps())
                .singleElement()
                .isInstanceOf(Step.Create.class);
    }

    @Test
    void theNoteThatNoReplicaRunsStaysUntilThereIsANewResult() {
        ObjectNode report = stored(Phase.Processed);
        assertThat(patch(ReportPlans.markStopped(POLICY.id(), report))).contains(Freshness.STOPPED_MESSAGE);
        report.withObjectProperty("status").put("agentFailureMessage", Freshness.STOPPED_MESSAGE);
        assertThat(plan(new PolicyOutcome.Pending(), false, Optional.of(report)).isEmpty())
                .isTrue();
        assertThat(patch(plan(SUCCEEDED, false, Optional.of(report))))
                .isEqualTo("{\"status\":{\"agentFailureMessage\":null}}");
    }
}
