package dev.plimsoll.history;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeMultimap;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.UsageHistory;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells from a pod's name which workload it belonged to. cAdvisor's series have no more than that, and most pods of the
 * past week are gone. A name that two workloads could have given belongs to neither.
 */
final class PodNames {
    /** The API server cuts a generated name's base to this length, and adds five characters. */
    private static final int LONGEST_BASE = 58;

    private static final int RANDOM = 5;
    private static final Pattern GENERATED = Pattern.compile("(.+)-[a-z0-9]{5}");

    /** A template's hash has no vowel but those of hexadecimal, which tells it from a word such as {@code migrate}. */
    private static final String HASH = "[0-9a-f]{5,10}|[0-9bcdfghjklmnpqrstvwxz]{6,10}";

    private static final Pattern OF_REPLICA_SET = Pattern.compile("(.+)-(?:" + HASH + ")");
    private static final Pattern NUMBERED = Pattern.compile("(.+)-\\d{1,10}");

    /** The controller's own spelling, for a workload that has no pod now. Minutes since 1970 start with 2 or 3. */
    private static final Pattern OF_DEPLOYMENT = Pattern.compile("(.+)-[4-9bcdf]{8,10}");

    private static final Pattern OF_CRON_JOB = Pattern.compile("(.+)-[23]\\d{7}(?:-\\d{1,6})?");

    private final Map<String, Workload> present = new HashMap<>();

    // By namespace and name, as are the others.
    private final TreeMultimap<String, Workload> owningPods = byName();
    private final TreeMultimap<String, Workload> owningReplicaSets = byName();
    private final TreeMultimap<String, Workload> numbering = byName();

    /** {@code history} gives the top controllers. */
    PodNames(Collection<PodInfo> pods, UsageHistory history) {
        for (PodInfo pod : pods) {
            Workload top = history.workloadOf(pod);
            present.put(pod.ref().key(), top);
            pod.workload().ifPresent(own -> {
                String key = own.namespace() + "/" + own.name();
                switch (own.kind()) {
                    case "Deployment" -> owningReplicaSets.put(key, top);
                    case "StatefulSet" -> numbering.put(key, top);
                    case "DaemonSet" -> owningPods.put(key, top);
                    default -> {
                        owningPods.put(key, top);
                        numbering.put(key, top);
                    }
                }
                if (!top.equals(own)) {
                    (own.kind().equals("ReplicaSet") ? owningReplicaSets : numbering)
                            .put(top.namespace() + "/" + top.name(), top);
                }
            });
        }
    }

    Optional<Workload> workloadOf(String namespace, String pod) {
        String prefix = namespace + "/";
        Workload exact = present.get(prefix + pod);
        if (exact != null) {
            return Optional.of(exact);
        }
        Set<Workload> candidates = candidates(prefix, pod);
        if (!candidates.isEmpty()) {
            return candidates.size() == 1 ? candidates.stream().findFirst() : Optional.empty();
        }
        return group(GENERATED, pod)
                .flatMap(base -> group(OF_CRON_JOB, base)
                        .map(name -> new Workload("CronJob", namespace, name))
                        .or(() -> group(OF_DEPLOYMENT, base).map(name -> new Workload("Deployment", namespace, name))));
    }

    /** The closest match wins: {@code web-bcdfgh-x7k2p} is of a DaemonSet {@code web-bcdfgh} before a Deployment {@code web}. */
    private Set<Workload> candidates(String prefix, String pod) {
        Optional<String> base = group(GENERATED, pod);
        return Stream.<Supplier<Set<Workload>>>of(
                        () -> find(owningPods, prefix, base),
                        () -> find(owningReplicaSets, prefix, base.flatMap(name -> group(OF_REPLICA_SET, name))),
                        () -> find(numbering, prefix, group(NUMBERED, pod)),
                        () -> Sets.filter(
                                find(numbering, prefix, base.flatMap(name -> group(NUMBERED, name))),
                                workload -> !workload.kind().equals("StatefulSet")),
                        () -> pod.length() == LONGEST_BASE + RANDOM
                                ? cutShort(prefix + pod.substring(0, LONGEST_BASE))
                                : Set.of())
                .map(Supplier::get)
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(Set.of());
    }

    private Set<Workload> cutShort(String base) {
        Set<Workload> found = new HashSet<>();
        collect(owningPods, base, "", found);
        collect(owningReplicaSets, base, "[4-9bcdf]{0,10}", found);
        collect(numbering, base, "\\d{0,10}", found);
        return found;
    }

    /** Those whose name was cut, or is followed by the beginning of a {@code suffix}. */
    private static void collect(
            TreeMultimap<String, Workload> owners, String base, String suffix, Set<Workload> found) {
        owners.asMap().subMap(base, base + Character.MAX_VALUE).values().forEach(found::addAll);
        int dash = base.lastIndexOf('-');
        if (dash > 0 && base.substring(dash + 1).matches(suffix)) {
            found.addAll(owners.get(base.substring(0, dash)));
        }
    }

    private static TreeMultimap<String, Workload> byName() {
        return TreeMultimap.create(Comparator.naturalOrder(), Comparator.comparing(Workload::toString));
    }

    private static Set<Workload> find(SetMultimap<String, Workload> owners, String prefix, Optional<String> name) {
        return name.map(found -> owners.get(prefix + found)).orElse(Set.of());
    }

    private static Optional<String> group(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }
}
