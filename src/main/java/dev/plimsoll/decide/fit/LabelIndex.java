package dev.plimsoll.decide.fit;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.meta.LabelSelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Narrows the pods that a selector may match, the pods whose anti-affinity may match a pod, and the nodes of a domain, so
 * that checking one pod does not take a walk over all of them. Callers still test each. Its parts are built on first
 * use.
 */
final class LabelIndex {
    private final ClusterSnapshot snapshot;
    /** The pods that were ever assumed and are not the snapshot's, by {@code namespace/name}. */
    private final ListMultimap<String, PodInfo> included = ArrayListMultimap.create();

    private final Map<String, ListMultimap<String, PodInfo>> byKeyAndValue = new HashMap<>();
    /** By identity, as the pods of a workload share one shape. */
    private final IdentityHashMap<PodShape, List<AffinityTerm>> antiAffinity = new IdentityHashMap<>();

    private final ListMultimap<Map.Entry<String, String>, PodInfo> seekersByLabel = ArrayListMultimap.create();
    private final List<PodInfo> seekersOfAny = new ArrayList<>();
    private boolean seekersIndexed;

    private final Map<String, ListMultimap<String, String>> nodesByLabel = new HashMap<>();

    LabelIndex(ClusterSnapshot snapshot) {
        this.snapshot = snapshot;
    }

    void include(PodInfo pod) {
        String key = pod.ref().key();
        if (!Objects.equals(snapshot.pods().get(key), pod) && !included.containsEntry(key, pod)) {
            included.put(key, pod);
            byKeyAndValue.forEach((label, byValue) -> index(pod, label, byValue));
            if (seekersIndexed) {
                indexSeeker(pod);
            }
        }
    }

    List<AffinityTerm> repelling(PodInfo pod) {
        return pod.shape().affinity() == null
                ? List.of()
                : antiAffinity.computeIfAbsent(pod.shape(), AffinityTerm::repelling);
    }

    /** Each pod at most once. */
    Stream<PodInfo> soughtBy(LabelSelector selector) {
        List<Map.Entry<String, String>> labels = required(selector);
        return labels.isEmpty()
                ? all()
                : labels.stream()
                        .flatMap(label ->
                                byKeyAndValue
                                        .computeIfAbsent(label.getKey(), this::byValue)
                                        .get(label.getValue())
                                        .stream());
    }

    Stream<PodInfo> seeking(PodInfo pod) {
        if (!seekersIndexed) {
            snapshot.repelling().values().forEach(this::indexSeeker);
            included.values().forEach(this::indexSeeker);
            seekersIndexed = true;
        }
        return Stream.concat(
                seekersOfAny.stream(),
                pod.labels().entrySet().stream().flatMap(label -> seekersByLabel.get(label).stream()));
    }

    /** The names of the nodes, by their value of that label. */
    Map<String, Collection<String>> nodesBy(String key) {
        return nodesByLabel
                .computeIfAbsent(key, first -> {
                    ListMultimap<String, String> byValue = ArrayListMultimap.create();
                    for (NodeInfo node : snapshot.nodes().values()) {
                        String value = node.labels().get(key);
                        if (value != null) {
                            byValue.put(value, node.name());
                        }
                    }
                    return byValue;
                })
                .asMap();
    }

    private Stream<PodInfo> all() {
        return Stream.concat(snapshot.pods().values().stream(), included.values().stream());
    }

    private void indexSeeker(PodInfo pod) {
        for (AffinityTerm term : repelling(pod)) {
            List<Map.Entry<String, String>> labels = required(term.pods());
            labels.forEach(label -> seekersByLabel.put(label, pod));
            if (labels.isEmpty()) {
                seekersOfAny.add(pod);
            }
        }
    }

    private ListMultimap<String, PodInfo> byValue(String key) {
        ListMultimap<String, PodInfo> byValue = ArrayListMultimap.create();
        all().forEach(pod -> index(pod, key, byValue));
        return byValue;
    }

    private static void index(PodInfo pod, String key, ListMultimap<String, PodInfo> byValue) {
        String value = pod.labels().get(key);
        if (value != null) {
            byValue.put(value, pod);
        }
    }

    /** Labels of one key, of which every match carries one. Empty if the selector demands none. */
    private static List<Map.Entry<String, String>> required(LabelSelector selector) {
        return selector.requirements().stream()
                .filter(each -> each.operator() == LabelSelector.Operator.IN)
                .limit(1)
                .flatMap(each -> each.listed().stream().distinct().map(value -> Map.entry(each.key(), value)))
                .toList();
    }
}
