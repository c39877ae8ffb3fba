package dev.plimsoll.decide.relief;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.testing.TestPod;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EligibilityTest {
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final String TOO_COMPLEX =
            "tolerations: [" + "{key: some-taint, operator: Exists}, ".repeat(500) + "]";

    private final ReliefLoop loop = new ReliefLoop();

    private EvictionReason verdictOn(String patch) {
        loop.pod("web-1", "1", patch.replace("REQUIRED", REQUIRED)).planOnly = true;
        loop.load.put("hot", 81.0);
        loop.uses("web-1", new Size(1000, 0));
        loop.passes(3);
        return loop.reason("web-1");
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
        String optIn = "metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}}";
        assertThat(verdictOn(optIn + ", spec: {" + TOO_COMPLEX + "}")).isEqualTo(EvictionReason.TOO_COMPLEX);
    }

    /** Nodes a and b are in one zone. */
    @ParameterizedTest
    @CsvSource({"other, b", "default,"})
    void aPodThatIsTooComplexMayRepelAnyPodFromItsNodeAndItsOwnNamespacesFromItsZone(
            String namespace, String destination) {
        List.of("a", "b")
                .forEach(name -> loop.node(name, 10, node -> node.label("topology.kubernetes.io/zone", "one")));
        loop.pod("odd-1", "1", "metadata: {namespace: %s}, spec: {nodeName: a, %s}".formatted(namespace, TOO_COMPLEX));
        verdictOn("");
        assertThat(loop.verdict("web-1").destination()).isEqualTo(destination);
    }

    @Test
    void aDaemonSetsPodNeverMoves() {
        PodInfo pod = PodInfo.of(
                TestPod.pod("agent").on("hot").ownedBy("DaemonSet", "agent").get());
        assertThat(loop.verdict(pod).reason()).isEqualTo(EvictionReason.DAEMON_SET);
    }

    @ParameterizedTest
    @CsvSource({
        "karpenter.sh/do-not-disrupt, true, NODE_OPTED_OUT",
        "karpenter.sh/do-not-consolidate, true, NODE_OPTED_OUT",
        "cluster-autoscaler.kubernetes.io/scale-down-disabled, true, NODE_OPTED_OUT",
        "cluster-autoscaler.kubernetes.io/scale-down-disabled, false, EVICTABLE"
    })
    void aNodeCanOptOutForAllItsPods(String annotation, String value, EvictionReason expected) {
        loop.node("hot", 95, node -> node.annotation(annotation, value));
        assertThat(verdictOn("metadata: {annotations: {descheduler.alpha.kubernetes.io/evict: 'true'}}"))
                .isEqualTo(expected);
    }

    @Test
    void anOnlyReplicaStaysUnlessItOptsIn() {
        loop.secondReplicas = false;
        assertThat(verdictOn("")).isEqualTo(EvictionReason.ONLY_REPLICA);
        assertThat(verdictOn("metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'true'}}"))
                .isEqualTo(EvictionReason.EVICTABLE);
    }

    @Test
    void anOnlyReplicaStaysWhileARolloutHasTwoOfIt() {
        loop.secondReplicas = false;
        loop.podOf("web-old", "old", "1", "metadata: {labels: {pod-template-hash: old}}, spec: {nodeName: a}");
        loop.podOf("web-new", "new", "2", "metadata: {labels: {pod-template-hash: new}}");
        assertThat(loop.passes(3)).isEmpty();
        assertThat(loop.reason("new")).isEqualTo(EvictionReason.ONLY_REPLICA);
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
        loop.node("hot", 95, node -> node.label("zone", "one"));
        loop.node("a", 10, node -> node.label("zone", "one").label("cores", "8"));
        loop.node("b", 10, node -> node.label("zone", "two").taint("special", "NoSchedule"));
        loop.pod("db-1", "1", """
                metadata: {labels: {app: db}}, spec: {nodeName: a,
                  containers: [{name: db, ports: [{hostPort: 80}], resources: {requests: {memory: 8Gi}}}],
                  affinity: {podAntiAffinity: {%s: [{topologyKey: zone, labelSelector: {matchLabels: {app: noisy}}},
                    {topologyKey: zone, labelSelector: {matchExpressions: [{key: batch, operator: Exists}]}}]}}}
                """.formatted(REQUIRED));
        assertThat(verdictOn(patch)).isEqualTo(expected);
    }

    @Test
    void aCordonedAnUnreadyAndAnUnmeasuredNodeTakeNoPod() {
        loop.node(
                "a", 10, node -> node.edit(object -> object.withObject("/spec").put("unschedulable", true)));
        loop.node(
                "b",
                10,
                node -> node.edit(object -> object.withObject("/status").remove("conditions")));
        loop.node("c", 10, node -> node);
        loop.load.remove("c");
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
        loop.extender = false;
        loop.node(
                "hot",
                95,
                node -> tainted ? node.taint(NodeTaint.HOT.key(), "NoSchedule") : node.label("cool", "violating"));
        assertThat(verdictOn(patch)).isEqualTo(expected);
    }
}
