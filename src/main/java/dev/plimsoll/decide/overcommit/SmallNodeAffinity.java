package dev.plimsoll.decide.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Keeps a new pod off the overcommitted nodes that are really smaller than it, in terms that every scheduler and autoscaler
 * understands. It names hosts, not pools, as a pool may gain a larger node.
 */
public final class SmallNodeAffinity {
    static final String HOSTNAME = "kubernetes.io/hostname";

    /** Every pod of the workload carries the list. */
    private static final int MOST_HOSTS = 500;

    private static final String TERMS =
            "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

    private SmallNodeAffinity() {}

    /** No such node has less of either resource. Rounded down to powers of two, so that it rarely changes. */
    public static Optional<Size> smallest(Stream<NodeInfo> overcommitted) {
        return overcommitted
                .map(NodeInfo::real)
                .filter(real -> real.cpuMillis() > 0 && real.memoryBytes() > 0)
                .reduce(Size::min)
                .map(real -> new Size(Long.highestOneBit(real.cpuMillis()), Long.highestOneBit(real.memoryBytes())));
    }

    /** The pod with that requirement in each term of its node affinity, or as it is if no node is too small. */
    public static JsonNode addTo(JsonNode pod, Stream<NodeInfo> overcommitted) {
        PodInfo info = PodInfo.of(pod);
        // A DaemonSet's pod has one node to go to.
        if (!info.nodeName().isEmpty() || info.ownedBy("DaemonSet")) {
            return pod;
        }
        Size requests = info.requests();
        List<String> hosts = overcommitted
                .filter(node -> !requests.fitsIn(node.real()))
                .sorted(Comparator.comparing((NodeInfo node) -> !requests.fitsIn(node.advertised()))
                        .thenComparing(NodeInfo::name))
                .flatMap(node -> Stream.ofNullable(node.labels().get(HOSTNAME)))
                .limit(MOST_HOSTS / Math.max(1, pod.at(TERMS).size()))
                .toList();
        if (hosts.isEmpty()) {
            return pod;
        }
        ObjectNode requirement = Json.object().put("key", HOSTNAME).put("operator", "NotIn");
        hosts.forEach(requirement.putArray("values")::add);
        ObjectNode result = pod.deepCopy();
        ArrayNode terms = result.withArray(TERMS);
        if (terms.isEmpty()) {
            terms.addObject().putArray("matchExpressions").add(requirement);
            return result;
        }
        for (JsonNode term : terms) {
            // An empty term matches no node, and must go on doing so.
            if (!term.isEmpty()) {
                term.withArrayProperty("matchExpressions").add(requirement);
            }
        }
        return result;
    }
}
