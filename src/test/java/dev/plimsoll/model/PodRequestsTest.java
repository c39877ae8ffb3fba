package dev.plimsoll.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.manifest.Manifests;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodRequestsTest {
    @Test
    void sidecarsRunBesideLaterInitContainersAndOverheadComesOnTop() {
        PodInfo pod = PodInfo.of(Manifests.parse("""
                apiVersion: v1
                kind: Pod
                metadata: {name: p}
                spec:
                  overhead: {cpu: 100m}
                  initContainers:
                    - {name: sidecar, restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1Mi}}}
                    - {name: migrate, resources: {requests: {cpu: 3}}}
                  containers:
                    - {name: app, resources: {requests: {cpu: 2, memory: 2Mi}}}
                status:
                  containerStatuses:
                    - {name: app, allocatedResources: {memory: 5Mi}}
                """, "pod").get(0).object());
        assertThat(pod.requests()).isEqualTo(new Size(4100, 6 << 20));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "conditions: [{type: PodResizePending, status: 'True', reason: Infeasible}] | 3000",
                "resize: Infeasible | 3000",
                "conditions: [{type: PodResizePending, status: 'True', reason: Deferred}] | 24000"
            })
    void aResizeCountsUnlessItIsInfeasible(String state, long cpuMillis) {
        String containerLevel = """
                spec: {containers: [{name: app, resources: {requests: {cpu: 24}}}]}
                status: {containerStatuses: [{name: app, resources: {requests: {cpu: 3}}}], %s}
                """;
        String podLevel = """
                spec: {resources: {requests: {cpu: 24}}, containers: [{name: app}]}
                status: {resources: {requests: {cpu: 2}}, allocatedResources: {cpu: 3}, %s}
                """;

        assertThat(List.of(containerLevel, podLevel))
                .extracting(pod -> cpuMillis(pod.formatted(state)))
                .containsOnly(cpuMillis);
    }

    @Test
    void aPodThatIsShrinkingAsAWholeStillHoldsItsOldRequests() {
        assertThat(cpuMillis("""
                        spec: {resources: {requests: {cpu: 1}}, containers: [{name: app}]}
                        status: {resources: {requests: {cpu: 4}}}
                        """)).isEqualTo(4000);
    }

    private static long cpuMillis(String specAndStatus) {
        String yaml = "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\n" + specAndStatus;
        return PodInfo.of(Manifests.parse(yaml, "pod").get(0).object())
                .requests()
                .cpuMillis();
    }
}
