package dev.plimsoll.faults;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** The numbers and names that the scene is built from and judged by. They repeat the manual, not Plimsoll's code. */
final class Rules {
    /** Stretches every time limit of the run and of the replicas, for a machine that has other work to do. */
    private static final int SLOWDOWN = Integer.getInteger("plimsoll.slowdown", 1);

    static final Duration CONVERGENCE = seconds(30);
    static final Duration MAX_METRIC_AGE = seconds(3);
    static final Duration MAX_WAIT = seconds(15);
    static final int HOT_ABOVE = 90;

    /** No size times two of the ratios is also a size times one of them, so compounding always shows. */
    static final List<Integer> REAL_CPUS = List.of(8, 11);

    static final List<Double> RATIOS = List.of(1.5, 2.0, 2.5);
    static final String REAL_MEMORY = "32Gi";
    static final double MEMORY_RATIO = 1.25;

    static final String POOL = "katalyst.kubewharf.io/overcommit_node_pool";
    static final String ORIGINAL = "katalyst.kubewharf.io/original_";
    static final String VIOLATING = "cool";
    static final String EARNED = "telemetry.aware.scheduling.cool/load";
    static final String HOT_TAINT = "status-taint.cluster-autoscaler.kubernetes.io/plimsoll-hot";
    static final String HELD_TAINT = "status-taint.cluster-autoscaler.kubernetes.io/plimsoll-over-target";

    /** An annotation that counts up with each of the run's own edits of labels or taints. */
    static final String EDIT = "faults.example/edit";

    private Rules() {}

    static Duration seconds(double seconds) {
        return Duration.ofMillis((long) (1000 * seconds * SLOWDOWN));
    }

    /** CPUs or bytes; 0 if absent. */
    static double amount(JsonNode quantity) {
        return quantity.isMissingNode() ? 0 : amount(quantity.asText());
    }

    static double amount(String quantity) {
        return new Quantity(quantity).getNumericalAmount().doubleValue();
    }

    static double recordedCpus(JsonNode node) {
        return amount(node.at("/metadata/annotations").path(ORIGINAL + "allocatable_cpu"));
    }

    static String name(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    static boolean leaving(JsonNode pod) {
        return pod.path("metadata").has("deletionTimestamp");
    }

    /** What the scheduler counts against a node. */
    static double requested(Collection<? extends JsonNode> pods, String node, String resource) {
        return pods.stream()
                .filter(pod -> pod.at("/spec/nodeName").asText().equals(node))
                .filter(pod -> !pod.at("/status/phase").asText().matches("Succeeded|Failed"))
                .flatMap(pod -> pod.at("/spec/containers").valueStream())
                .mapToDouble(container -> amount(container.at("/resources/requests/" + resource)))
                .sum();
    }
}
