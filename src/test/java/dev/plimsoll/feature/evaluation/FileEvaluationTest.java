package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.feature.evaluation.Policies.HEALTH_FROM_DATA;
import static dev.plimsoll.feature.evaluation.Policies.classifier;
import static dev.plimsoll.feature.evaluation.Policies.configMapsIn;
import static dev.plimsoll.feature.evaluation.Policies.evaluate;
import static dev.plimsoll.feature.evaluation.Policies.healthCheck;
import static dev.plimsoll.feature.evaluation.Policies.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.testing.Upstream;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said about policies in files that are wrong, or only partly understood. */
class FileEvaluationTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {resourceSelectors: [{version: v1}]}; spec.resourceSelectors[0].kind: is required
            {resourceSelectors: [null]}; spec.resourceSelectors[0]: is required
            {resourceSelectors: {kind: Pod}}; spec.resourceSelectors:
            {resourceSelectors: [{version: v1, kind: Pod, labelFilters: [{key: a, operation: Like}]}]}; labelFilters[0].operation: must be one of Equal, Different, Has, DoesNotHave
            {resourceSelectors: [{version: v1, kind: Pod, selector: {matchExpressions: [{key: a, operator: In}]}}]}; values: In and NotIn need one or more
            {resourceSelectors: [{version: v1, kind: Pod, selector: {matchExpressions: [{key: a, operator: Like}]}}]}; matchExpressions[0].operator: must be one of In, NotIn, Exists, DoesNotExist
            {resourceSelectors: [{version: v1, kind: Pod, evaluate: 'function'}]}; spec.resourceSelectors[0].evaluate: line 1
            {group: '', version: v1, kind: Pod}; early v1alpha1
            """)
    void aBadSpecNamesItsField(String spec, String message) {
        assertThat(evaluate(policy(PolicyKind.EVENT_SOURCE, "e", spec)).failures())
                .singleElement()
                .asString()
                .contains("EventSource e", message);
    }

    @Test
    void whatIsIgnoredIsSaid() {
        FileEvaluation evaluation =
                evaluate(policy(PolicyKind.EVENT_SOURCE, "e", "{evaluate: x, messagingMatchCriteria: [{subject: s}]}"));
        assertThat(evaluation.reports()).hasSize(1);
        assertThat(evaluation.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("spec.evaluate: is not a field"),
                        warning -> assertThat(warning).contains("spec.messagingMatchCriteria: is not supported"));
    }

    @ParameterizedTest
    @CsvSource({
        "lib.projectsveltos.io/v1beta1, classifier",
        "lib.projectsveltos.io/v1beta1, Reloader",
        "projectsveltos.io/v1beta1, Classifier"
    })
    void whatOnlyLooksLikeAPolicyIsNamedUnlessAPolicySelectsIt(String apiVersion, String kind) {
        ObjectNode stray = classifier("stray", "").put("apiVersion", apiVersion).put("kind", kind);
        assertThat(evaluate(stray, classifier("c", "")).warnings())
                .singleElement()
                .asString()
                .contains(kind + " stray is not evaluated");
        String selector = "{group: " + apiVersion.replace("/", ", version: ") + ", kind: " + kind + "}";
        assertThat(evaluate(stray, classifier("c", selector)).warnings()).isEmpty();
    }

    @Test
    void aHealthCheckOnAKindThatTheInputLacksIsNamed() {
        assertThat(evaluate(healthCheck("h", "{group: apps, version: v1, kind: Deployments}", HEALTH_FROM_DATA))
                        .warnings())
                .singleElement()
                .asString()
                .contains("the input has no apps/v1 Deployments");
    }

    @Test
    void aMisspeltPolicyIsNamedWhenItIsTheOnlyOne() {
        assertThatThrownBy(() -> evaluate(classifier("stray", "").put("kind", "classifier")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("classifier stray is not evaluated");
    }

    @Test
    void aSpecInTheWrongPlaceIsNamed() {
        ObjectNode policy = classifier("c", configMapsIn("a"));
        policy.set("Spec", policy.remove("spec"));
        assertThat(evaluate(policy).warnings())
                .containsExactly(
                        "f: Classifier c: Spec: is ignored, as it is outside spec",
                        "f: Classifier c: spec: is missing");
    }

    @Test
    void upstreamsCasesGiveTheirExpectedResults() throws IOException {
        for (UpstreamCase each : UpstreamCase.all()) {
            List<Manifest> files = Stream.of(each.policy(), each.input())
                    .flatMap(file -> Manifests.DEFAULT.read(file, false).stream())
                    .toList();
            each.check(evaluate(files).reports().get(0));
        }
    }

    @Test
    void ofUpstreamsDocumentedPoliciesOnlyTheTwoBrokenOnesFail() {
        List<String> failures = Manifests.DEFAULT.read(Upstream.upstream("sveltos/policies"), false).stream()
                .flatMap(policy -> evaluate(List.of(policy)).failures().stream())
                .toList();
        assertThat(failures)
                .satisfiesExactly(
                        failure -> assertThat(failure).contains("display_resources-L195"),
                        failure -> assertThat(failure).contains("display_resources-L249"));
    }
}
