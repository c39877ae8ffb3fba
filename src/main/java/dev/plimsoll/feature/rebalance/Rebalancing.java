package dev.plimsoll.feature.rebalance;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.plimsoll.api.Move;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import io.quarkus.runtime.annotations.RegisterForReflection;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rebalancing's live state, for its controller and for explanations. No method does I/O. */
@ApplicationScoped
public class Rebalancing {
    /**
     * What one Rebalancer, or memory relief, makes of a node.
     *
     * @param hotSince when the present run of hot readings was first seen; null if the node is not hot
     * @param verdict evictable if pods may leave the node, each subject to its own verdict
     * @param moves the recent evictions from it
     */
    @RegisterForReflection
    public record NodeView(
            String rebalancer, String policy, @Nullable String hotSince, EvictionVerdict verdict, List<Move> moves) {}

    private final ClusterState cluster;
    private final Snapshots snapshots;
    private final Placement placement;
    private final StatusStore store;
    private final Settings settings;
    private final RebalanceOptions options;
    private final Supplier<Watch<ObjectNode>> memoryStatus;
    /** By {@link #key}. */
    private volatile Map<String, HotNodes> lastHot = Map.of();

    Rebalancing(
            ClusterState cluster,
            Watches watches,
            Snapshots snapshots,
            Placement placement,
            StatusStore store,
            Settings settings,
            RebalanceOptions options) {
        this.cluster = cluster;
        this.snapshots = snapshots;
        this.placement = placement;
        this.store = store;
        this.settings = settings;
        this.options = options;
        ObjectRef ref = MemoryRelief.statusObject(settings.namespace());
        memoryStatus =
                Suppliers.memoize(() -> watches.watch(ref.type(), Watches.Scope.only(ref), StatusStore::fromConfigMap));
    }

    /**
     * Whether the pod may be evicted now, and if not, why. Budgets and guards have the last word, when they are asked.
     */
    public EvictionVerdict verdict(PodInfo pod) {
        if (!settings.enabled(RebalanceFeature.NAME)) {
            return EvictionVerdict.of(EvictionReason.FEATURE_OFF);
        }
        return about(pod.nodeName())
                .filter(relief -> relief.covers(pod))
                .map(relief -> relief.verdict(pod))
                .min(Comparator.comparing(verdict -> !verdict.evictable()))
                .orElse(EvictionVerdict.of(EvictionReason.NO_REBALANCER));
    }

    /** One view for each Rebalancer, and one for memory relief while the node is short of memory. */
    public List<NodeView> node(String name) {
        return settings.enabled(RebalanceFeature.NAME)
                ? about(name).map(relief -> view(relief, name)).toList()
                : List.of();
    }

    private Stream<Relief> about(String node) {
        return plan(stored()).stream()
                .filter(relief ->
                        !relief.rules().memoryPressure() || relief.hot().contains(node));
    }

    private static NodeView view(Relief relief, String node) {
        HotPeriod period = relief.hot().periods().get(node);
        return new NodeView(
                relief.name(),
                relief.rules().policy(),
                period == null
                        ? null
                        : period.first()
                                .seenAt()
                                .truncatedTo(ChronoUnit.SECONDS)
                                .toString(),
                relief.nodeStop(node)
                        .or(() -> relief.node(node)
                                .flatMap(NodeRelief::whyItStaysHot)
                                .flatMap(EvictionReason.CANNOT_COOL::stop))
                        .orElse(new EvictionVerdict(EvictionReason.EVICTABLE, "pods may leave the node", null)),
                relief.planner().history(relief).moves().stream()
                        .filter(move -> move.node().equals(node))
                        .toList());
    }

    Watch<ObjectNode> memoryStatus() {
        return memoryStatus.get();
    }

    boolean anyNodeInflated() {
        return cluster.nodes().values().stream().anyMatch(options.memoryRelief()::watches);
    }

    /** One pass's plans, memory relief's first as it is the most urgent. The next pass starts from their hot nodes. */
    List<Relief> advance() {
        Map<String, ObjectNode> stored = stored();
        store.tidy(stored);
        List<Relief> reliefs = plan(stored);
        lastHot = reliefs.stream().collect(toMap(relief -> key(relief.rules(), relief.stored()), Relief::hot));
        return reliefs;
    }

    /** The objects that hold a status, as the watches have them, by the name of what it is the status of. */
    private Map<String, ObjectNode> stored() {
        Map<String, ObjectNode> stored = new TreeMap<>();
        snapshots
                .rebalancers()
                .values()
                .forEach(object -> stored.put(Rebalancer.TYPE.of(object).name(), object));
        ObjectRef ref = MemoryRelief.statusObject(settings.namespace());
        Optional<ObjectNode> memory = memoryStatus().get(ref.key());
        if (memoryStatus().current()
                && (memory.isPresent()
                        || anyNodeInflated()
                        || cluster.nodes().values().stream().anyMatch(NodeTaint.LOW_MEMORY::isOn))) {
            stored.put(MemoryRelief.NAME, memory.orElseGet(ref::skeleton));
        }
        return stored;
    }

    private List<Relief> plan(Map<String, ObjectNode> stored) {
        if (stored.isEmpty()) {
            return List.of();
        }
        Snapshot snapshot = snapshots.take();
        MoveTracker tracker = new MoveTracker(options.backoff());
        List<RebalancerState> states = new ArrayList<>();
        stored.forEach((name, cached) -> {
            ObjectNode object = store.latest(name, cached);
            ReliefRules rules = rules(name, object, snapshot);
            HotNodes last = lastHot.getOrDefault(key(rules, object), HotNodes.NONE);
            states.add(
                    rules.memoryPressure() ? 0 : states.size(),
                    RebalancerState.of(rules, object, last, snapshot, tracker));
        });
        return Relief.of(snapshot, states, settings.period());
    }

    private ReliefRules rules(String name, ObjectNode object, Snapshot snapshot) {
        if (name.equals(MemoryRelief.NAME)) {
            return options.memoryRelief().rules(snapshot.nodes());
        }
        RebalancerConfig config = RebalancerConfig.of(object);
        return config.rules(placement.policy(config.policy()), snapshot.facts(), options.maxHotPercent());
    }

    /** A Rebalancer that is made again waits for {@code hotFor} again. */
    private static String key(ReliefRules rules, ObjectNode stored) {
        return rules.memoryPressure()
                ? rules.name()
                : stored.at("/metadata/uid").asText();
    }
}
