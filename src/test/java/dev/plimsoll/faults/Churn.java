package dev.plimsoll.faults;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;

import com.google.common.collect.Lists;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;

/** Nodes, pods and policies that come and go under ever new names, so that whatever is kept by name piles up. */
final class Churn {
    private static final int PODS = 10;
    private static final String POLICIES = """
            apiVersion: telemetry.intel.com/v1alpha1
            kind: TASPolicy
            metadata: {name: NAME}
            spec: {strategies: {dontschedule: {rules: [{metricname: NAME, operator: GreaterThan, target: 100}]}}}
            ---
            apiVersion: plimsoll.dev/v1alpha1
            kind: MetricSource
            metadata: {name: NAME}
            spec: {prometheus: {url: "http://127.0.0.1:PORT"}, metrics: [{name: NAME, query: load}]}
            ---
            apiVersion: plimsoll.dev/v1alpha1
            kind: Rebalancer
            metadata: {name: NAME}
            spec: {policy: {namespace: default, name: NAME}}
            ---
            apiVersion: plimsoll.dev/v1alpha1
            kind: DeletionGuard
            metadata: {name: NAME}
            spec: {selector: {matchLabels: {app: NAME}}, probe: {port: PORT, metric: jobs}}
            ---
            apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
            kind: NodeOvercommitConfig
            metadata: {name: NAME}
            spec: {nodeOvercommitSelectorVal: NAME, resourceOvercommitRatio: {cpu: "2"}}
            ---
            apiVersion: lib.projectsveltos.io/v1beta1
            kind: EventSource
            metadata: {name: NAME}
            spec:
              resourceSelectors:
                - {group: "", version: v1, kind: Pod, evaluate: "function evaluate() return {matching = obj.spec.nodeName == 'NAME'} end"}
            ---
            apiVersion: plimsoll.dev/v1alpha1
            kind: ResourceSet
            metadata: {name: NAME}
            spec: {serviceAccountName: deployer, resources: [{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME}}]}
            """;

    private final TestCluster cluster;
    private final int sourcePort;
    private final List<ObjectRef> present = new ArrayList<>();
    private int generation;

    Churn(TestCluster cluster, int sourcePort) {
        this.cluster = cluster;
        this.sourcePort = sourcePort;
    }

    /** Replaces the last generation. */
    void turn() {
        Lists.reverse(present).forEach(cluster::delete);
        present.clear();
        String name = "passing-" + ++generation;
        Manifests.parse(POLICIES.replace("NAME", name).replace("PORT", String.valueOf(sourcePort)), "the churn")
                .forEach(manifest -> present.add(cluster.ref(cluster.apply(manifest.object()))));
        present.add(cluster.ref(cluster.create(node(name).label(Rules.POOL, name))));
        for (int i = 0; i < PODS; i++) {
            present.add(cluster.ref(cluster.create(pod(name + "-" + i)
                    .label("telemetry-policy", name)
                    .selecting(Rules.POOL, name)
                    .requests("100m", "64Mi"))));
        }
    }
}
