package dev.plimsoll.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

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
}
