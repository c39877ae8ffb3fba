package dev.plimsoll.feature.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.testing.TestPod;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EligibilityTest {
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

    private final Scene scene = new Scene();

    private EvictionReason verdictOn(String patch) {
        scene.pod("web-1", "1", patch.replace("REQUIRED", REQUIRED)).planOnly = true;
        scene.load.put("hot", 81.0);
        scene.uses.put("web-1", new Size(1000, 0));
        scene.passes(3);
        return scene.reason("web-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            NO_OWNER        | metadata: {ownerReferences: null}
            MIRROR_POD      | metadata: {annotations: {kubernetes.io/config.mirror: x}}
            SYSTEM_CRITICAL | spec: {priority: 2000000000}
            SYSTEM_CRITICAL | spec: {priorityClassName: system-node-critical}
            OPTED_OUT       | metadata: {annotations: {karpenter.sh/do-not-disrupt: 'true'}}
            OPTED_OUT       | metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'}}
            EVICTABLE       | metadata: {annotations: {karpenter.sh/do-not-disrupt: 'false'}}
            OPTED_OUT       | metadata: {annotations: {karpenter.sh/do-not-disrupt: 30m}}
            OPTED_OUT       | metadata: {annotations: {karpenter.sh/do-not-evict: 'true'}}
            OPTED_OUT       | metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: on-completion}}
            OPTED_OUT       | metadata: {annotations: {descheduler.alpha.kubernetes.io/prefer-no-eviction: ''}}
            OPTED_OUT       | metadata: {annotations: {descheduler.alpha.kubernetes.io/prefer-no-eviction: 'true', descheduler.alpha.kubernetes.io/evict: 'true'}}
            DAEMON_SET      | metadata: {annotations: {cluster-autoscaler.kubernetes.io/daemonset-pod: 'true'}}
            KUBE_SYSTEM     | metadata: {namespace: kube-system}
            JOB             | spec: {restartPolicy: Never}
            JOB             | spec: {restartPolicy: OnFailure}
            EVICTABLE       | spec: {restartPolicy: Never}, metadata: {annotations: {descheduler.alpha.kubernetes.io/evict: ''}}
            LOCAL_STORAGE   | spec: {volumes: [{name: v, emptyDir: {}}]}
            LOCAL_STORAGE   | spec: {volumes: [{name: v, hostPath: {path: /x}}]}
            HAS_CLAIMS      | spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: c}}]}
            EVICTABLE       | spec: {volumes: [{name: v, emptyDir: {}}]}, metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}}
            NOT_RUNNING     | status: {phase: Pending}
            NOT_RUNNING     | metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}
            """)
    void somePodsNeverMove(EvictionReason expected, String patch) {
        assertThat(verdictOn(patch)).isEqualTo(expected);
    }

    @Test
    void aPodThatIsTooComplexStaysEvenIfItOptsIn() {
        String names = "a-node-with-a-long-name, ".repeat(2000);
        assertThat(verdictOn("""
                        metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}},
                        spec: {affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [
                          {matchExpressions: [{key: name, operator: In, values: [%s]}]}]}}}}
                        """.formatted(names))).isEqualTo(EvictionReason.TOO_COMPLEX);
    }

    @Test
    void aDaemonSetsPodNeverMoves() {
        PodInfo pod = PodInfo.of(
                TestPod.pod("agent").on("hot").ownedBy("DaemonSet", "agent").get());
        assertThat(Exemptions.of(pod, null)).map(EvictionVerdict::reason).contains(EvictionReason.DAEMON_SET);
    }

    @ParameterizedTest
    @CsvSource({
        "karpenter.sh/do-not-disrupt, true, NODE_OPTED_OUT",
        "karpenter.sh/do-not-consolidate, true, NODE_OPTED_OUT",
        "cluster-autoscaler.kubernetes.io/scale-down-disabled, true, NODE_OPTED_OUT",
        "cluster-autoscaler.kubernetes.io/scale-down-disabled, false, EVICTABLE"
    })
    void aNodeCanOptOutForAllItsPods(String annotation, String value, EvictionReason expected) {
        scene.node("hot", 95, node -> node.annotation(annotation, value));
        assertThat(verdictOn("metadata: {annotations: {descheduler.alpha.kubernetes.io/evict: 'true'}}"))
                .isEqualTo(expected);
    }

    @Test
    void anOnlyReplicaStaysUnlessItOptsIn() {
        scene.secondReplicas = false;
        assertThat(verdictOn("")).isEqualTo(EvictionReason.ONLY_REPLICA);
        assertThat(verdictOn("metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}}"))
                .isEqualTo(EvictionReason.EVICTABLE);
    }

    @Test
    void anOnlyReplicaStaysWhileARolloutHasTwoOfIt() {
        scene.secondReplicas = false;
        scene.podOf("web-old", "old", "1", "metadata: {labels: {pod-template-hash: old}}, spec: {nodeName: a}");
        scene.podOf("web-new", "new", "2", "metadata: {labels: {pod-template-hash: new}}");
        assertThat(scene.passes(3)).isEmpty();
        assertThat(scene.reason("new")).isEqualTo(EvictionReason.ONLY_REPLICA);
    }

    /** Node a is in the hot node's zone and holds a pod of db; b is in another zone, tainted, and empty. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            EVICTABLE | spec: {nodeSelector: {zone: one}}
            NO_ROOM   | spec: {nodeSelector: {zone: two}}
            EVICTABLE | spec: {nodeSelector: {zone: two}, tolerations: [{key: special, operator: Exists}]}
            NO_ROOM   | spec: {nodeSelector: {zone: two}, tolerations: [{key: special, operator: Exists, effect: NoExecute}]}
            EVICTABLE | spec: {affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchExpressions: [{key: cores, operator: Gt, values: ['4']}]}]}}}}
            NO_ROOM   | spec: {affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchExpressions: [{key: cores, operator: Lt, values: ['4']}]}]}}}}
            NO_ROOM   | spec: {affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [hot]}]}]}}}}
            NO_ROOM   | spec: {containers: [{name: big, resources: {requests: {memory: 3Gi}}}]}
            NO_ROOM   | spec: {containers: [{name: gpu, resources: {requests: {example.com/gpu: 1}}}]}
            EVICTABLE | spec: {containers: [{name: tas, resources: {requests: {telemetry/scheduling: 1}}}]}
            NO_ROOM   | spec: {containers: [{name: port, ports: [{hostPort: 80}]}]}
            EVICTABLE | spec: {containers: [{name: port, ports: [{hostPort: 81}]}]}
            NO_ROOM   | spec: {initContainers: [{name: sidecar, restartPolicy: Always, ports: [{hostPort: 80}]}]}
            EVICTABLE | spec: {initContainers: [{name: init, ports: [{hostPort: 80}]}]}
            NO_ROOM   | spec: {affinity: {podAntiAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchLabels: {app: db}}}]}}}
            EVICTABLE | spec: {affinity: {podAntiAffinity: {REQUIRED: [{topologyKey: zone, namespaces: [far], labelSelector: {matchLabels: {app: db}}}]}}}
            EVICTABLE | metadata: {labels: {app: web}}, spec: {affinity: {podAntiAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchLabels: {app: web}}}]}}}
            NO_ROOM   | spec: {affinity: {podAntiAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: In, values: [x, db]}]}}]}}}
            NO_ROOM   | spec: {affinity: {podAntiAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: Exists}]}}]}}}
            NO_ROOM   | metadata: {labels: {app: noisy}}
            NO_ROOM   | metadata: {labels: {batch: any}}
            EVICTABLE | spec: {affinity: {podAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchLabels: {app: db}}}]}}}
            NO_ROOM   | spec: {affinity: {podAffinity: {REQUIRED: [{topologyKey: zone, labelSelector: {matchLabels: {app: cache}}}]}}}
            NO_ROOM   | metadata: {labels: {app: db}}, spec: {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: db}}}]}
            EVICTABLE | metadata: {labels: {app: db}}, spec: {topologySpreadConstraints: [{topologyKey: zone, maxSkew: 2, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: db}}}]}
            """)
    void aPodMustFitAnotherNode(EvictionReason expected, String patch) {
        scene.node("hot", 95, node -> node.label("zone", "one"));
        scene.node("a", 10, node -> node.label("zone", "one").label("cores", "8"));
        scene.node("b", 10, node -> node.label("zone", "two").taint("special", "NoSchedule"));
        scene.pod("db-1", "1", """
                metadata: {labels: {app: db}}, spec: {nodeName: a,
                  containers: [{name: db, ports: [{hostPort: 80}], resources: {requests: {memory: 8Gi}}}],
                  affinity: {podAntiAffinity: {%s: [{topologyKey: zone, labelSelector: {matchLabels: {app: noisy}}},
                    {topologyKey: zone, labelSelector: {matchExpressions: [{key: batch, operator: Exists}]}}]}}}
                """.formatted(REQUIRED));
        assertThat(verdictOn(patch)).isEqualTo(expected);
    }

    @Test
    void aCordonedAnUnreadyAndAnUnmeasuredNodeTakeNoPod() {
        scene.node(
                "a", 10, node -> node.edit(object -> object.withObject("/spec").put("unschedulable", true)));
        scene.node(
                "b",
                10,
                node -> node.edit(object -> object.withObject("/status").remove("conditions")));
        scene.node("c", 10, node -> node);
        scene.load.remove("c");
        assertThat(verdictOn("")).isEqualTo(EvictionReason.NO_ROOM);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | EVICTABLE    | spec: {}
            true  | WOULD_RETURN | spec: {tolerations: [{operator: Exists}]}
            false | EVICTABLE    | spec: {affinity: {nodeAffinity: {REQUIRED: {nodeSelectorTerms: [{matchExpressions: [{key: cool, operator: NotIn, values: [violating]}]}]}}}}
            false | WOULD_RETURN | spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: cool, operator: DoesNotExist}]}}]}}}
            """)
    void withoutTheExtenderTheTaintOrAnAffinityMustKeepTheReplacementAway(
            boolean tainted, EvictionReason expected, String patch) {
        scene.extender = false;
        scene.node(
                "hot",
                95,
                node -> tainted ? node.taint(NodeTaint.HOT.key(), "NoSchedule") : node.label("cool", "violating"));
        assertThat(verdictOn(patch)).isEqualTo(expected);
    }
}
