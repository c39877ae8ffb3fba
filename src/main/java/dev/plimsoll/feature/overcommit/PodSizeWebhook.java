package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.decide.overcommit.SmallNodeAffinity;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** Adds the {@link SmallNodeAffinity}. It is called only for pods about as large as the smallest overcommitted node. */
@ApplicationScoped
class PodSizeWebhook implements OvercommitWebhook {
    private final Overcommit overcommit;
    private final OvercommitWatches watches;
    private final ClusterState cluster;

    PodSizeWebhook(Overcommit overcommit, OvercommitWatches watches, ClusterState cluster) {
        this.overcommit = overcommit;
        this.watches = watches;
        this.cluster = cluster;
    }

    @Override
    public Need need() {
        Need need = watches.webhooksNeeded();
        return need == Need.YES && overcommit.smallestNode().isEmpty() ? Need.UNKNOWN : need;
    }

    @Override
    public Registration registration() {
        Size smallest = overcommit.smallestNode().orElse(Size.ZERO);
        return Registration.mutating("pod-size")
                .on(ResourceType.POD, "", "CREATE")
                .timeout(Duration.ofSeconds(2))
                .when("unbound", "!has(object.spec.nodeName)")
                .when(
                        "large",
                        requested(ResourceName.CPU) + " * 1000.0 > " + smallest.cpuMillis() + ".0 || "
                                + requested(ResourceName.MEMORY) + " > " + smallest.memoryBytes() + ".0");
    }

    /** CEL for an upper bound. The pod's own spec has a resources field as its containers do. */
    private static String requested(ResourceName resource) {
        return """
                ((dyn(object.spec.containers) + dyn(object.spec.?initContainers.orValue([])) + [dyn(object.spec)])
                  .map(c, quantity(string(c.?resources.?requests.?%1$s.orValue('0'))).asApproximateFloat()).sum()
                  + quantity(string(object.spec.?overhead.?%1$s.orValue('0'))).asApproximateFloat())\
                """.formatted(resource);
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        JsonNode pod = review.object();
        if (!pod.isObject()) {
            return CompletableFuture.completedFuture(Reply.allow());
        }
        Stream<NodeInfo> overcommitted =
                cluster.snapshot().nodes().values().stream().filter(watches::overcommits);
        return CompletableFuture.completedFuture(Reply.patch(pod, SmallNodeAffinity.addTo(pod, overcommitted)));
    }
}
