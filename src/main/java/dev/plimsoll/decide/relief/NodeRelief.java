package dev.plimsoll.decide.relief;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.eviction.EvictionPlanner;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decide.eviction.MoveTracker;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plans which pods leave one hot node that pods may leave, and whether that is worth doing. */
final class NodeRelief {
    /**
     * @param pods those that would go, in order; some may have to wait their turn
     * @param enough whether that should bring the node below the threshold
     */
    private record Outlook(List<PodInfo> pods, boolean enough) {}

    private final Relief relief;
    private final EvictionPlanner planner;
    private final ReliefConfig config;
    private final ClusterSnapshot cluster;
    private final Excess excess;
    private @Nullable Outlook outlook;
    private int outlookRevision;

    NodeRelief(Relief relief, ReliefConfig config, Excess excess) {
        this.relief = relief;
        this.config = config;
        this.planner = relief.planner();
        this.cluster = excess.cluster();
        this.excess = excess;
    }

    /** All of them, since the pod that causes the heat may be anybody's. */
    List<PodInfo> podsToMeasure() {
        return excess.needsUsage() ? running() : List.of();
    }

    /** Requests can be far from use, so nothing is concluded until use has been asked for. */
    private boolean measured() {
        return podsToMeasure().stream().allMatch(pod -> cluster.podReadings().containsKey(pod.uid()));
    }

    private List<PodInfo> running() {
        return cluster.podsOn(excess.node().name()).stream()
                .filter(pod -> pod.phase().equals("Running"))
                .toList();
    }

    /** In the order in which they go: the lowest priority first, and among equals the largest, so that few need to. */
    private List<PodInfo> candidates() {
        return relief.podsOn(excess.node().name()).stream()
                .sorted(Comparator.comparing(this::goesLast)
                        .thenComparingInt(pod -> pod.shape().priority())
                        .thenComparingDouble(pod -> -excess.share(pod, List.of())))
                .toList();
    }

    private boolean goesLast(PodInfo pod) {
        return relief.rules().memoryPressure() && pod.shape().guaranteed();
    }

    private boolean started() {
        return relief.history().moves().stream()
                .anyMatch(move -> move.node().equals(excess.node().name())
                        && move.evictedWithin(MoveTracker.LONGEST_MOVE, cluster.now()));
    }

    EvictionVerdict verdict(PodInfo pod) {
        EvictionVerdict own = ownVerdict(pod);
        if (!own.evictable() || !measured() || outlook().enough()) {
            return own;
        }
        // Whoever may ask about this pod may have no right to know of another namespace's.
        return cause().filter(other -> other.namespace().equals(pod.namespace()))
                .map(other -> EvictionVerdict.of(EvictionReason.CANNOT_COOL, describe(other)))
                .orElse(EvictionVerdict.of(EvictionReason.CANNOT_COOL));
    }

    private EvictionVerdict ownVerdict(PodInfo pod) {
        EvictionVerdict verdict = planner.verdict(relief, pod);
        boolean waits = verdict.evictable()
                && goesLast(pod)
                && !(started() && outlook().pods().stream().allMatch(this::goesLast));
        return waits ? EvictionVerdict.of(EvictionReason.GUARANTEED) : verdict;
    }

    private Outlook outlook() {
        if (outlook == null || outlookRevision != planner.revision()) {
            outlookRevision = planner.revision();
            outlook = plan();
        }
        return outlook;
    }

    private Outlook plan() {
        List<PodInfo> going = new ArrayList<>();
        Map<PodInfo, NodeInfo> planned = new LinkedHashMap<>();
        List<PodInfo> busy = new ArrayList<>();
        for (PodInfo pod : candidates()) {
            if (excess.removedBy(going) || (goesLast(pod) && going.isEmpty() && !started())) {
                break;
            } else if (!excess.addsTo(pod, going)) {
                continue;
            }
            EvictionVerdict verdict = planner.eventualVerdict(relief, pod, planned);
            if (verdict.evictable()) {
                going.add(pod);
                planned.put(pod, requireNonNull(cluster.nodes().get(verdict.destination())));
            } else if (verdict.reason() == EvictionReason.DENIED
                    && config.gate().guarded().test(pod)) {
                busy.add(pod);
            }
        }
        // Where shares are unknown, only the last moves can show that the load is of pods that stay.
        if (going.stream().anyMatch(excess::shareUnknown)
                && config.tracker().inVain(relief.history(), excess.node().name(), cluster.now())) {
            return new Outlook(going, false);
        }
        // A guard only delays its pod. But where such pods are most of the excess, the others would go in vain.
        busy.addAll(going);
        return new Outlook(going, excess.removedBy(going) || (excess.removedBy(busy) && excess.removedBy(going, 0.5)));
    }

    /** As many as may go now, and no more than should be enough. */
    List<Evict> evictions() {
        if (!measured() || !outlook().enough()) {
            return List.of();
        }
        List<PodInfo> countsOn = outlook().pods().stream()
                .filter(pod -> planner.verdict(relief, pod).evictable())
                .toList();
        double amount = relief.rules().threshold().excess(cluster, excess.node().name());
        List<Evict> evictions = new ArrayList<>();
        List<PodInfo> gone = new ArrayList<>();
        for (PodInfo pod :
                candidates().stream().filter(each -> verdict(each).evictable()).toList()) {
            Optional<Evict> eviction = excess.addsTo(pod, gone)
                    ? planner.evict(relief, pod, gone.isEmpty() ? countsOn : List.of(), amount, this::why)
                    : Optional.empty();
            if (eviction.isPresent()) {
                evictions.add(eviction.get());
                gone.add(pod);
                if (excess.removedBy(gone) || excess.shareUnknown(pod)) {
                    break;
                }
            }
        }
        return evictions;
    }

    private String why(String destination) {
        String node = excess.node().name();
        ReliefRules rules = relief.rules();
        return rules.memoryPressure()
                ? "%s is running out of real memory (%s), and %s has room"
                        .formatted(node, excess.describe(), destination)
                : "%s has been hot for %s (%s), and %s has room; Rebalancer %s"
                        .formatted(
                                node, Durations.format(rules.hotFor()), excess.describe(), destination, rules.name());
    }

    /** Why the node will stay hot, if evictions cannot help and some pod's share is known. */
    Optional<String> whyItStaysHot() {
        return measured() && !outlook().enough() ? cause().map(this::describe) : Optional.empty();
    }

    private Optional<PodInfo> cause() {
        List<PodInfo> going = outlook().pods();
        return running().stream()
                .filter(pod -> going.stream().noneMatch(other -> other.uid().equals(pod.uid())))
                .filter(pod -> excess.share(pod, going) > 0)
                .max(Comparator.<PodInfo>comparingDouble(pod -> excess.share(pod, going))
                        .thenComparing(pod -> pod.ref().key()));
    }

    private String describe(PodInfo cause) {
        EvictionVerdict own = ownVerdict(cause);
        String why = !relief.covers(cause)
                ? "the policy does not cover it"
                : own.evictable() ? "no room is left for it once the others have moved" : own.message();
        return cause.ref().key() + " adds most to the load that cannot move: " + why;
    }
}
