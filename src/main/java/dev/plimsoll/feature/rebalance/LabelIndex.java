package dev.plimsoll.feature.rebalance;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.model.PodInfo;
import io.fabric8.kubernetes.api.model.LabelSelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Narrows the pods that a selector may match, and the pods whose selectors may match a pod, so that judging one pod
 * does not take a walk over all of them. Callers still test each. Its parts are built on first use.
 */
final class LabelIndex {
    private final Collection<PodInfo> pods;
    private final Map<String, ListMultimap<String, PodInfo>> byKeyAndValue = new HashMap<>();
    private final Supplier<Seekers> seekers;

    private record Seekers(ListMultimap<Map.Entry<String, String>, PodInfo> byLabel, List<PodInfo> ofAny) {}

    LabelIndex(Collection<PodInfo> pods, Function<PodInfo, Stream<@Nullable LabelSelector>> selectors) {
        this.pods = pods;
        seekers = Suppliers.memoize(() -> {
            Seekers found = new Seekers(ArrayListMultimap.create(), new ArrayList<>());
            pods.forEach(pod -> selectors.apply(pod).map(LabelIndex::required).forEach(labels -> {
                labels.forEach(label -> found.byLabel.put(label, pod));
                if (labels.isEmpty()) {
                    found.ofAny.add(pod);
                }
            }));
            return found;
        });
    }

    /** Each pod at most once. */
    Stream<PodInfo> soughtBy(@Nullable LabelSelector selector) {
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
    private static List<Map.Entry<String, String>> required(@Nullable LabelSelector selector) {
        if (selector == null) {
            return List.of();
        } else if (!selector.getMatchLabels().isEmpty()) {
            return selector.getMatchLabels().entrySet().stream().limit(1).toList();
        }
        return selector.getMatchExpressions().stream()
                .filter(each -> each.getOperator().equals("In"))
                .limit(1)
                .flatMap(each -> each.getValues().stream().distinct().map(value -> Map.entry(each.getKey(), value)))
                .toList();
    }
}
