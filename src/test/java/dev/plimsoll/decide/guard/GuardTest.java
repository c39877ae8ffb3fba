package dev.plimsoll.decide.guard;

import static dev.plimsoll.decide.guard.GuardFixtures.guard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardTest {
    @Test
    void selectsAsKubernetesDoes() {
        Guard guard = guard("""
                probe: {port: 1, metric: m}, selector: {matchLabels: {app: w}, matchExpressions: [
                  {key: tier, operator: In, values: [a, b]}, {key: zone, operator: NotIn, values: [x]},
                  {key: tier, operator: Exists}, {key: canary, operator: DoesNotExist}]}""");
        assertThat(guard.selects(Map.of("app", "w", "tier", "b"), Map.of())).isTrue();
        assertThat(List.of(
                        Map.of("app", "v", "tier", "b"),
                        Map.of("app", "w"),
                        Map.of("app", "w", "tier", "b", "zone", "x"),
                        Map.of("app", "w", "tier", "b", "canary", "")))
                .noneMatch(labels -> guard.selects(labels, Map.of()));
    }

    @Test
    void uniffleNeedsTheLabelAndBothAnnotationsUnlessTheGuardNamesThePort() {
        Map<String, String> server = Map.of("uniffle.apache.org/shuffle-server", "true");
        Map<String, String> named = Map.of("uniffle.apache.org/rss-name", "rss");
        Map<String, String> whole =
                Map.of("uniffle.apache.org/rss-name", "rss", "uniffle.apache.org/metrics-server-port", "19996");
        Guard guard = guard("probe: {format: Uniffle}");
        assertThat(guard.selects(server, whole)).isTrue();
        assertThat(guard.selects(Map.of(), whole)).isFalse();
        assertThat(guard.selects(server, named)).isFalse();
        assertThat(guard("probe: {format: Uniffle, port: 19996}").selects(server, named))
                .isTrue();
    }

    @Test
    void aNamedPortIsFoundInTheCacheWhenTheApiServerIsSlow() {
        ObjectNode pod = GuardFixtures.runningPod();
        pod.withArray("/spec/containers/0/ports")
                .addObject()
                .put("name", "metrics")
                .put("containerPort", 9100);
        assertThat(guard("selector: {}, probe: {port: metrics, metric: m}").portOf(PodInfo.of(pod)))
                .contains(9100);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            probe: {port: 1, metric: m}                                  | spec.selector:
            selector: {}, probe: {port: 0, metric: m}                    | spec.probe.port:
            selector: {}, probe: {port: 1, metric: m, path: /a b}        | spec.probe.path:
            selector: {}, probe: {port: 1}                               | spec.probe.metric:
            probe: {format: Uniffle}, maxWait: 9999999999h               | spec.maxWait:
            probe: {format: Uniffle}, selector: {matchExpressions: [{key: a, operator: In}]} | spec.selector.matchExpressions[0].values:
            """)
    void anInvalidSpecNamesItsField(String spec, String field) {
        assertThatThrownBy(() -> guard(spec))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith(field);
    }

    @ParameterizedTest
    @CsvSource({
        "True, '', READY",
        "False, '', NOT_READY",
        "Unknown, '', LOST",
        "False, node.kubernetes.io/out-of-service, LOST"
    })
    void aNodeIsLostWhenItIsSilentOrDeclaredSo(String ready, String taint, NodeHealth expected) {
        ObjectNode node = ResourceType.NODE.named("n").skeleton();
        node.withArray("/status/conditions").addObject().put("type", "Ready").put("status", ready);
        node.withArray("/spec/taints").addObject().put("key", taint);
        NodeHealth health = NodeHealth.of(NodeInfo.of(node));
        assertThat(health).isEqualTo(expected);
        assertThat(DeletionTarget.of(GuardFixtures.runningPod())
                        .with(health, false)
                        .exemption()
                        .isPresent())
                .isEqualTo(expected == NodeHealth.LOST);
    }

    @Test
    void aPodWhoseLabelsWereNotAllKeptMayBeSelectedByAnyGuard() {
        ObjectNode pod = GuardFixtures.runningPod();
        ObjectNode labels = pod.withObject("/metadata/labels");
        IntStream.range(1000, 3000).forEach(i -> labels.put("k" + i, "v"));
        String spec = "probe: {port: 1, metric: m}, selector: {matchLabels: {k2999: %s}}";
        GuardIndex guards = GuardIndex.of(
                List.of(
                        GuardFixtures.stored("default", "its-own", spec.formatted("v")),
                        GuardFixtures.stored("default", "other", spec.formatted("w"))),
                "system");

        assertThat(PodInfo.of(pod).labels()).doesNotContainKey("k2999");
        assertThat(guards.selecting(PodInfo.of(pod))).extracting(Guard::name).containsExactly("its-own", "other");
        assertThat(guards.selecting(DeletionTarget.of(pod).pod()))
                .extracting(Guard::name)
                .containsExactly("its-own");
    }

    @Test
    void aPodInACrashLoopIsNotRunning() {
        ObjectNode pod = GuardFixtures.runningPod();
        ArrayNode containers = pod.withArray("/status/containerStatuses");
        containers.addObject().withObject("/state/waiting").put("reason", "CrashLoopBackOff");
        assertThat(DeletionTarget.of(pod).exemption()).contains("it is not running");
        containers.addObject().withObject("/state/running");
        assertThat(DeletionTarget.of(pod).exemption()).isEmpty();
    }
}
