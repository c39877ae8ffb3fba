package dev.plimsoll.feature.guard;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The guards that are in force at one moment.
 *
 * @param byNamespace the oldest first
 * @param versions the {@linkplain StoredGuard#version versions} of those guards
 * @param surplus the versions of valid guards beyond the limit of their namespace
 */
record GuardIndex(
        Map<String, List<Guard>> byNamespace, Set<String> versions, Set<String> surplus, OutageRules outageRules) {
    /** Each guard that selects a pod costs one probe for each attempt to delete it. */
    static final int MOST_IN_A_NAMESPACE = 100;

    static GuardIndex of(Collection<StoredGuard> stored, String ownNamespace) {
        Map<String, List<Guard>> byNamespace = new HashMap<>();
        Set<String> versions = new HashSet<>();
        Set<String> surplus = new HashSet<>();
        for (StoredGuard each : stored.stream()
                .sorted(Comparator.comparing(StoredGuard::created).thenComparing(StoredGuard::key))
                .toList()) {
            Guard guard = each.guard();
            if (guard != null) {
                List<Guard> neighbours = byNamespace.computeIfAbsent(each.namespace(), namespace -> new ArrayList<>());
                if (neighbours.size() < MOST_IN_A_NAMESPACE) {
                    neighbours.add(guard);
                    versions.add(each.version());
                } else {
                    surplus.add(each.version());
                }
            }
        }
        return new GuardIndex(byNamespace, versions, surplus, OutageRules.of(byNamespace, ownNamespace));
    }

    List<Guard> in(String namespace) {
        return byNamespace.getOrDefault(namespace, List.of());
    }

    List<Guard> selecting(String namespace, Map<String, String> labels, Map<String, String> annotations) {
        return in(namespace).stream()
                .filter(guard -> guard.selects(labels, annotations))
                .sorted(Comparator.comparing(Guard::name))
                .toList();
    }
}
