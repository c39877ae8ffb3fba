package dev.plimsoll.decide.guard;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.Parsed;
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
 * @param revisions the {@linkplain Parsed#revision revisions} of those guards
 * @param surplus the revisions of valid guards beyond the limit of their namespace
 */
public record GuardIndex(
        Map<String, List<Guard>> byNamespace, Set<String> revisions, Set<String> surplus, OutageRules outageRules) {
    /** Each guard that selects a pod costs one probe for each attempt to delete it. */
    public static final int MOST_IN_A_NAMESPACE = 100;

    public static GuardIndex of(Collection<Parsed<Guard>> stored, String ownNamespace) {
        Map<String, List<Guard>> byNamespace = new HashMap<>();
        Set<String> revisions = new HashSet<>();
        Set<String> surplus = new HashSet<>();
        for (Parsed<Guard> each : stored.stream()
                .filter(each -> each.spec().isPresent())
                .sorted(Comparator.comparing(Parsed<Guard>::createdAt).thenComparing(Parsed::name))
                .toList()) {
            List<Guard> inNamespace =
                    byNamespace.computeIfAbsent(each.ref().namespace(), namespace -> new ArrayList<>());
            if (inNamespace.size() < MOST_IN_A_NAMESPACE) {
                inNamespace.add(each.spec().orElseThrow());
                revisions.add(each.revision());
            } else {
                surplus.add(each.revision());
            }
        }
        return new GuardIndex(byNamespace, revisions, surplus, OutageRules.of(byNamespace, ownNamespace));
    }

    public List<Guard> in(String namespace) {
        return byNamespace.getOrDefault(namespace, List.of());
    }

    /** Any guard of its namespace may select a pod whose labels were not all kept. */
    public List<Guard> selecting(PodInfo pod) {
        return in(pod.namespace()).stream()
                .filter(guard -> pod.shape().tooComplex() || guard.selects(pod.labels(), pod.annotations()))
                .sorted(Comparator.comparing(Guard::name))
                .toList();
    }
}
