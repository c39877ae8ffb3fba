package dev.plimsoll.testing;

/** What a {@link TestCluster} runs beside etcd and the API server. Each costs CPU, so ask only for what a test needs. */
public enum Part {
    /** A kube-scheduler that knows nothing of Plimsoll. */
    SCHEDULER,
    /** A kube-scheduler that asks Plimsoll about every pod, and binds none while Plimsoll is down. */
    SCHEDULER_WITH_EXTENDER,
    /** Deployments, Jobs, disruption budgets, garbage collection, the removal of namespaces. */
    CONTROLLER_MANAGER,
    /** Node status and leases; pods run, finish and go away. */
    KUBELETS,
    /** metrics.k8s.io. */
    METRICS,
    /** Spreads the extender's and the webhooks' connections over the replicas, as a Service does. */
    BALANCER
}
