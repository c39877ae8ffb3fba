package dev.plimsoll.feature.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Wakes pods that the extender rejected, once a node would take them. A metric's change is no event to the scheduler,
 * but any node's annotation is. The annotation is a digest of who waits and which nodes pass, so the same situation is
 * announced only twice: the second time is for a replica whose readings were a moment behind. Pure.
 */
final class Requeue {
    static final String ANNOTATION = "plimsoll.dev/requeue";

    /** One node write wakes every Pending pod of the cluster, so they are this far apart at least. */
    static final Duration INTERVAL = Duration.ofSeconds(10);

    private Requeue() {}

    /** {@code passing} gives the rows of the nodes that a policy accepts now. */
    static Plan plan(
            Map<TasPolicyId, List<PodInfo>> waiting,
            Function<TasPolicyId, BitSet> passing,
            Collection<NodeInfo> nodes) {
        Hasher situation = Hashing.sha256().newHasher();
        boolean anyone = false;
        for (Map.Entry<TasPolicyId, List<PodInfo>> entry : new TreeMap<>(waiting).entrySet()) {
            List<String> rejected = entry.getValue().stream()
                    .filter(pod -> pod.whyUnscheduled().contains(entry.getKey().name() + ": "))
                    .map(PodInfo::uid)
                    .sorted()
                    .toList();
            BitSet open = rejected.isEmpty() ? new BitSet() : passing.apply(entry.getKey());
            if (!open.isEmpty()) {
                anyone = true;
                situation.putString(rejected.toString(), UTF_8).putBytes(open.toByteArray());
            }
        }
        if (!anyone || nodes.isEmpty()) {
            return Plan.EMPTY;
        }
        NodeInfo annotated = Collections.min(
                nodes,
                Comparator.<NodeInfo, Boolean>comparing(
                                node -> !node.annotations().containsKey(ANNOTATION))
                        .thenComparing(NodeInfo::name));
        String digest = situation.hash().toString().substring(0, 12);
        String announced = annotated.annotations().getOrDefault(ANNOTATION, "");
        if (announced.equals(digest + ".2")) {
            return Plan.EMPTY;
        }
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations")
                .put(ANNOTATION, digest + (announced.equals(digest + ".1") ? ".2" : ".1"));
        return Plan.of(new Step.Patch(
                annotated.ref(),
                "",
                Precondition.uid(annotated.uid()),
                patch,
                "wake Pending pods that a node would now take"));
    }
}
