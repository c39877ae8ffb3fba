package dev.plimsoll.savings;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.LabelSelector;
import dev.plimsoll.model.text.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the pods that PodDisruptionBudgets would never let go. Other budgets only slow a drain down. */
final class DisruptionBudgets {
    private final ListMultimap<String, Budget> byNamespace = ArrayListMultimap.create();
    private final Map<List<Object>, Optional<String>> answers = new HashMap<>();

    private record Budget(String name, LabelSelector selector, boolean allowsNone) {}

    void add(JsonNode budget) {
        JsonNode selector = budget.at("/spec/selector");
        int expected = budget.at("/status/expectedPods").asInt();
        if (selector.isObject()) {
            byNamespace.put(
                    budget.at("/metadata/namespace").asText(),
                    new Budget(
                            budget.at("/metadata/name").asText(),
                            Json.bind(selector, LabelSelector.class, "spec.selector"),
                            expected > 0 && budget.at("/status/desiredHealthy").asInt() >= expected));
        }
    }

    /** Why the pod cannot be evicted even when all its replicas are healthy. Ask once all budgets have been added. */
    Optional<String> forbids(PodInfo pod) {
        return answers.computeIfAbsent(List.of(pod.namespace(), pod.labels()), first -> {
            List<Budget> covering = byNamespace.get(pod.namespace()).stream()
                    .filter(budget -> budget.selector.matches(pod.labels()))
                    .toList();
            return covering.size() > 1
                    ? Optional.of("more than one PodDisruptionBudget covers it, and the API server evicts no such pod")
                    : covering.stream()
                            .filter(Budget::allowsNone)
                            .map(budget -> "PodDisruptionBudget " + budget.name + " allows no eviction")
                            .findFirst();
        });
    }
}
