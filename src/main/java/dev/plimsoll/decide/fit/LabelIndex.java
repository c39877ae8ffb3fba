package dev.plimsoll.decide.fit;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.meta.LabelSelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Narrows the pods that a selector may match, and the pods whose anti-affinity may match a pod, so that checking one pod
 * does not take a walk over all of them. Callers still test each. Its parts are built on first use.
 */
final class LabelIndex {
    private final Collection<PodInfo> pods;
    private final Map<String, ListMultimap<String, PodInfo>> byKeyAndValue = new HashMap<>();
    /** By identity, as the pods of a workload share one shape. */
    private final IdentityHashMap<PodShape, List<AffinityTerm>> antiAffinity = new IdentityHashMap<>();

    private final Supplier<Seekers> seekers = Suppliers.memoize(this::findSeekers);

    private record Seekers(ListMultimap<Map.Entry<String, String>, PodInfo> byLabel, List<PodInfo> ofAny) {}

    LabelIndex(Collection<PodInfo> pods) {
        this.pods = pods;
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
                ? pods.stream()
                : labels.stream()
                        .flatMap(label ->
                                byKeyAndValue
                                        .computeIfAbsent(label.getKey(), this::byValue)
                                        .get(label.getValue())
                                        .stream());
    }

    Stream<PodInfo> seeking(PodInfo pod) {
        return Stream.concat(
                seekers.get().ofAny.stream(),
                pod.labels().entrySet().stream().flatMap(label -> seekers.get().byLabel.get(label).stream()));
    }

    private Seekers findSeekers() {
        Seekers found = new Seekers(ArrayListMultimap.create(), new ArrayList<>());
        for (PodInfo pod : pods) {
            for (AffinityTerm term : repelling(pod)) {
                List<Map.Entry<String, String>> labels = required(term.pods());
                labels.forEach(label -> found.byLabel.put(label, pod));
                if (labels.isEmpty()) {
                    found.ofAny.add(pod);
                }
            }
        }
        return found;
    }

    private ListMultimap<String, PodInfo> byValue(String key) {
        ListMultimap<String, PodInfo> index = ArrayListMultimap.create();
        for (PodInfo pod : pods) {
            String value = pod.labels().get(key);
            if (value != null) {
                index.put(value, pod);
            }
        }
        return index;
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
