package dev.plimsoll.sandbox.controlplane;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.plimsoll.sandbox.Ports;
import java.nio.file.Path;

/** Configuration files for the sandbox's kube-scheduler. */
public final class SchedulerConfig {
    private SchedulerConfig() {}

    public static String stock(Path kubeconfig) {
        return """
                apiVersion: kubescheduler.config.k8s.io/v1
                kind: KubeSchedulerConfiguration
                clientConnection: {kubeconfig: %s, qps: 200, burst: 400}
                leaderElection: {leaderElect: false}
                percentageOfNodesToScore: 100
                """.formatted(TextNode.valueOf(kubeconfig.toString()));
    }

    /** Asks the Plimsoll on that loopback port about every pod. */
    public static String withExtender(Path kubeconfig, int port) {
        return stock(kubeconfig) + """
                extenders:
                  - urlPrefix: http://%s:%d/scheduler
                    filterVerb: filter
                    prioritizeVerb: prioritize
                    preemptVerb: preempt
                    weight: 100
                    nodeCacheCapable: true
                    httpTimeout: 30s
                """.formatted(Ports.LOOPBACK, port);
    }
}
