package dev.plimsoll.model;

/** What would replace a pod. The ReplicaSets of a rollout are one workload, their Deployment. */
public record Workload(String kind, String namespace, String name) {
    /** As {@code Deployment shop/web}. */
    @Override
    public String toString() {
        return kind + " " + namespace + "/" + name;
    }
}
