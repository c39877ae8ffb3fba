package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.feature.evaluation.Policies.HEALTH_FROM_DATA;
import static dev.plimsoll.feature.evaluation.Policies.classifier;
import static dev.plimsoll.feature.evaluation.Policies.collecting;
import static dev.plimsoll.feature.evaluation.Policies.configMap;
import static dev.plimsoll.feature.evaluation.Policies.configMapsIn;
import static dev.plimsoll.feature.evaluation.Policies.decode;
import static dev.plimsoll.feature.evaluation.Policies.evaluate;
import static dev.plimsoll.feature.evaluation.Policies.eventSource;
import static dev.plimsoll.feature.evaluation.Policies.healthCheck;
import static dev.plimsoll.feature.evaluation.Policies.healths;
import static dev.plimsoll.feature.evaluation.Policies.labelled;
import static dev.plimsoll.feature.evaluation.Policies.matches;
import static dev.plimsoll.feature.evaluation.Policies.versionClassifier;
import static dev.plimsoll.feature.evaluation.Policies.with;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.plimsoll.model.text.Json;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each kind of policy makes of the objects that it is given. */
class PolicyResultsTest {
    private static final String MAPS = configMapsIn("a");
    private static final ObjectNode ONE = configMap("a", "one", "{health: Healthy}");

    private static ObjectNode report(ObjectNode... objects) {
        FileEvaluation evaluation = evaluate(objects);
        assertThat(evaluation.failures()).isEmpty();
        return evaluation.reports().get(0);
    }

    private static String returning(String table) {
        return "function evaluate() return " + table + " end";
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Equal; 1.29.3; true
            Equal; v1.29.3+k3s1; true
            Equal; 1.29.3-gke.100; false
            GreaterThan; 1.29.3-gke.100; true
            LessThan; 1.29.4-rc.1; true
            NotEqual; 1.29.3-gke.100; true
            Equal; 1.29; true
            Equal; 1.29.x; true
            Equal; 1.*; true
            Equal; *; true
            Equal; 1.28; false
            NotEqual; 1.29; false
            NotEqual; 1.30; true
            NotEqual; 1.29.2; true
            GreaterThan; 1.29; false
            GreaterThan; 1.28; true
            GreaterThan; 1; false
            GreaterThan; 1.29.2; true
            GreaterThanOrEqualTo; 1.29; true
            GreaterThanOrEqualTo; 1.29.4; false
            LessThan; 1.29; false
            LessThan; 1.30; true
            LessThan; 1.100.0; true
            LessThanOrEqualTo; 1.29; true
            LessThanOrEqualTo; 1.29.2; false
            GreaterThanOrEqualTo; 1.28.0, <1.30.0; true
            GreaterThanOrEqualTo; 1.27.0, <1.29.0; false
            GreaterThanOrEqualTo; 1.27 != 1.29.3; false
            Equal; 1.28 || 1.29; true
            Equal; 1.28 || 2; false
            Equal; 2 || ~1.29.1; true
            Equal; 2 || 1.27 - 1.29; true
            """)
    void comparesVersionsAsUpstream(String comparison, String version, boolean matches) {
        assertThat(report(versionClassifier("c", comparison, version))
                        .at("/spec/match")
                        .booleanValue())
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(strings = {"latest", "1.29.3.4", ">=1.29", "1.29 ||", "1.29 and more", "99999999999"})
    void aBadVersionFailsOnlyItsPolicy(String version) {
        FileEvaluation evaluation = evaluate(versionClassifier("bad", "Equal", version), classifier("good", ""));
        assertThat(evaluation.failures())
                .singleElement()
                .asString()
                .startsWith("f: Classifier bad: spec.kubernetesVersionConstraints[0].version: ");
        assertThat(evaluation.reports())
                .singleElement()
                .satisfies(report ->
                        assertThat(report.at("/spec/match").booleanValue()).isTrue());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            labelFilters: [{key: k, operation: Equal, value: p}]; p
            labelFilters: [{key: k, operation: Different, value: p}]; none q
            labelFilters: [{key: k, operation: Has}]; p q
            labelFilters: [{key: k, operation: DoesNotHave}]; none
            selector: {matchLabels: {k: q}}; q
            selector: {matchExpressions: [{key: k, operator: NotIn, values: [q]}]}; none p
            selector: {matchExpressions: [{key: k, operator: Exists}]}, labelFilters: [{key: k, operation: Different, value: p}]; q
            name: q; q
            includeDeletingResources: true; going none p q
            evaluateCEL: [{name: a, rule: 'resource.metadata.labels.k == "p"'}]; p
            evaluateCEL: [{name: a, rule: '1 +'}, {name: b, rule: '7'}, {name: c, rule: 'resource.metadata.name == "q"'}]; q
            evaluateCEL: [{name: a, rule: 'resource.metadata.name == "q"'}], evaluate: 'function evaluate(o) return {MATCHING = o.metadata.name == "p"} end'; p q
            """)
    void selectsInListOrder(String filter, String names) {
        ObjectNode report = report(
                eventSource("e", "{group: '', version: v1, kind: ConfigMap, namespace: a, " + filter + "}"),
                labelled(configMap("a", "q", "{}"), "k", "q"),
                labelled(configMap("a", "p", "{}"), "k", "p"),
                configMap("a", "none", "{}"),
                with(configMap("a", "going", "{}"), "/metadata", "deletionTimestamp", "2026-01-01T00:00:00Z"),
                labelled(configMap("b", "elsewhere", "{}"), "k", "p"));
        assertThat(String.join(" ", matches(report))).isEqualTo(names);
    }

    @Test
    void joinsSelectorsWithoutRemovingOverlaps() {
        assertThat(matches(report(
                        eventSource("e", configMapsIn("b") + "," + MAPS + "," + MAPS),
                        ONE,
                        configMap("b", "two", "{}"),
                        ONE)))
                .containsExactly("two", "one", "one");
    }

    @Test
    void aClassifierNeedsEverySelectorUnlessItsScriptDecides() {
        ObjectNode going = with(ONE.deepCopy(), "/metadata", "deletionTimestamp", "2026-01-01T00:00:00Z");
        ObjectNode both = classifier("c", MAPS + "," + configMapsIn("b"));
        assertThat(report(classifier("c", MAPS), going).at("/spec/match").booleanValue())
                .isTrue();
        assertThat(report(both, ONE).at("/spec/match").booleanValue()).isFalse();
        with(
                both,
                "/spec/deployedResourceConstraint",
                "aggregatedClassification",
                returning("{matching = #resources == 0}"));
        assertThat(report(both).at("/spec/match").booleanValue()).isTrue();
        assertThat(report(both, ONE).at("/spec/match").booleanValue()).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            {resources = {{status = "Healthy"}}}; result.resources[1].resource: must be an object with a kind
            {resources = {{resource = {}, status = "Healthy"}}}; result.resources[1].resource: must be an object with a kind
            {resources = {{resource = resources[1], status = "Fine"}}}; result.resources[1].status: must be Healthy
            {resources = {{resource = resources[1], healthStatus = "Healthy"}}}; but is not set
            {resources = {{resource = resources[1], status = "Healthy", message = 1}}}; message: must be a string, not the number 1
            {resources = {7}}; result.resources[1]: must be a table
            {resources = "x"}; result.resources: must be a list
            (function() local t = {} t.resources = {t} return t end)(); spec.evaluateHealth
            obj.status; line 1
            os.getenv("HOME"); spec.evaluateHealth
            """)
    void aBadResultFailsOnlyItsPolicy(String result, String message) {
        FileEvaluation evaluation =
                evaluate(healthCheck("bad", MAPS, returning(result)), healthCheck("good", MAPS, HEALTH_FROM_DATA), ONE);
        assertThat(evaluation.failures())
                .singleElement()
                .asString()
                .startsWith("f: HealthCheck bad: spec.evaluateHealth")
                .contains(message);
        assertThat(evaluation.reports())
                .singleElement()
                .satisfies(report -> assertThat(healths(report)).containsExactly("Healthy"));
    }

    @Test
    void anEmptyListIsAnEmptyReport() {
        assertThat(report(healthCheck("h", MAPS, returning("{resources = {}}")), ONE)
                        .path("spec")
                        .toString())
                .isEqualTo(
                        "{\"clusterNamespace\":\"\",\"clusterName\":\"\",\"clusterType\":\"\",\"healthCheckName\":\"h\"}");
    }

    @Test
    void arraysSurviveAScript() {
        ObjectNode object = configMap("a", "one", "{health: Healthy, none: [], groups: [1000], grid: [[1, 2], []]}");
        String edit = "for _, v in pairs(resources[1].data) do end resources[1].seen = true ";
        JsonNode entry = report(
                        collecting(healthCheck(
                                "h",
                                MAPS,
                                "function touch() " + edit + "end\n"
                                        + HEALTH_FROM_DATA.replace("local entries", "touch() local entries"))),
                        object)
                .at("/spec/resourceStatuses/0");
        assertThat(decode(entry.path("resource")))
                .isEqualTo(
                        "{\"apiVersion\":\"v1\",\"data\":{\"grid\":[[1,2],[]],\"groups\":[1000],\"health\":\"Healthy\",\"none\":[]},"
                                + "\"kind\":\"ConfigMap\",\"metadata\":{\"name\":\"one\",\"namespace\":\"a\"},\"seen\":true}\n");
    }

    @Property(tries = 60, seed = "5")
    void bothKindsOfReaderGetTheCollectedObjectsBack(
            @ForAll @Chars({'-', '\n', 'a', '\\', '"', ' '}) @StringLength(max = 20) String text) {
        ObjectNode pem = with(configMap("a", "pem", "{}"), "/data", "crt", "-----BEGIN" + text);
        String stream =
                decode(report(collecting(eventSource("e", MAPS)), ONE, pem).at("/spec/resources"));
        assertThat(stream).endsWith("}\n");
        assertThat(Splitter.on("---").splitToStream(stream).map(Policies::object))
                .containsExactly(ONE, pem);
        assertThat(Streams.stream(new org.yaml.snakeyaml.Yaml().loadAll(stream)).map(Json::tree))
                .containsExactly(ONE, pem);
    }

    @Test
    void theExtrasAreThere() {
        String message = "base64Encode(require('json').encode({require('strings').ToUpper('a')}))";
        assertThat(decode(report(
                                healthCheck(
                                        "h",
                                        MAPS,
                                        returning(
                                                "{resources = {{resource = resources[1], status = 'Healthy', message = "
                                                        + message + "}}}")),
                                ONE)
                        .at("/spec/resourceStatuses/0/message")))
                .isEqualTo("[\"A\"]");
    }

    @Test
    void aTopLevelStatusStandsForMissingObjectsOnly() {
        ObjectNode check = healthCheck(
                "h", MAPS, returning("{status = 'Degraded', message = 'none', resources = {{ignore = true}}}"));
        assertThat(report(check).at("/spec/resourceStatuses").toString())
                .isEqualTo(
                        "[{\"objectRef\":{\"apiVersion\":\"v1\",\"kind\":\"ConfigMap\",\"namespace\":\"a\"},\"healthStatus\":\"Degraded\",\"message\":\"none\"}]");
        assertThat(healths(report(check, ONE))).isEmpty();
    }

    @Test
    void anEventSourceReportsInventedObjects() {
        ObjectNode source = with(
                eventSource("e", MAPS),
                "/spec",
                "aggregatedSelection",
                returning("{resources = {{kind = 'Count', metadata = {name = 'n' .. #resources}}}}"));
        assertThat(report(source, ONE).at("/spec/matchingResources").toString())
                .isEqualTo("[{\"kind\":\"Count\",\"name\":\"n1\"}]");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(booleans = {true, false})
    void aScriptThatCountsIsGivenTheWholeList(Boolean independently) {
        ObjectNode check = healthCheck(
                "h",
                MAPS,
                returning(
                        "{resources = {{resource = resources[1], status = 'Healthy', message = tostring(#resources)}}}"));
        check.withObjectProperty("spec").put("evaluateIndependently", independently);
        ObjectNode[] objects = Stream.concat(
                        Stream.of(check),
                        IntStream.range(0, 1500).mapToObj(i -> with(ONE.deepCopy(), "/metadata", "name", "m" + i)))
                .toArray(ObjectNode[]::new);

        assertThat(report(objects).findValuesAsText("message")).containsExactly("1500");
    }
}
