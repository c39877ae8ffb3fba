package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.MoveTracker;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.relief.MemoryRelief;
import dev.plimsoll.decide.relief.Relief;
import dev.plimsoll.decide.relief.ReliefConfig;
import dev.plimsoll.decide.relief.ReliefDecider;
import dev.plimsoll.decide.relief.ReliefState;
import dev.plimsoll.eviction.EvictionPath;
import dev.plimsoll.feature.placement.Callers;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gathers what the relief decision needs from the live caches, for the controller and for explanations. No I/O. */
@ApplicationScoped
public class Rebalancing {
    /** Each reads every node at every pass. */
    static final int MOST_REBALANCERS = 200;

    /**
     * What one pass, or one explanation, works from.
     *
     * @param stored the objects that hold a status, by the name of what it is the status of
     */
    record Inputs(
            ClusterSnapshot cluster,
            ReliefConfig config,
            List<Parsed<RebalancerSpec>> rebalancers,
            List<Parsed<RebalancerSpec>> overLimit,
            Map<String, ObjectNode> stored) {}

    private final Placement placement;
    private final Callers callers;
    private final EvictionPath path;
    private final StatusStore store;
    private final Settings settings;
    private final RebalanceOptions options;
    private final MoveTracker tracker;
    private final ObjectRef memoryRef;
    private final Watch<Parsed<RebalancerSpec>> rebalancers;
    private final Watch<ObjectNode> memoryStatus;
    private volatile ReliefState last = ReliefState.EMPTY;

    Rebalancing(
            Watches watches,
            Placement placement,
            Callers callers,
            EvictionPath path,
            StatusStore store,
            Settings settings,
            RebalanceOptions options) {
        this.placement = placement;
        this.callers = callers;
        this.path = path;
        this.store = store;
        this.settings = settings;
        this.options = options;
        tracker = new MoveTracker(options.backoff());
        memoryRef = StatusStore.memoryReliefObject(settings.namespace());
        rebalancers = watches.prepare(Rebalancer.TYPE, Watches.Scope.ALL, RebalancerSpec::parse);
        memoryStatus = watches.prepare(memoryRef.type(), Watches.Scope.only(memoryRef), StatusStore::fromConfigMap);
    }

    /** What the next decision would work from, memory relief first. It changes nothing. */
    public List<Relief> preview(ClusterSnapshot cluster) {
        Inputs inputs = inputs(cluster);
        return Relief.all(cluster, inputs.config, state(inputs));
    }

    /** As {@link #preview}, and keeps the hot nodes. */
    List<Relief> observe(ClusterSnapshot cluster) {
        List<Relief> reliefs = preview(cluster);
        last = last.withHotNodes(reliefs);
        return reliefs;
    }

    void start(Runnable wake) {
        rebalancers.onChange(wake).start();
        memoryStatus.onChange(wake).start();
    }

    boolean current() {
        return rebalancers.current() && placement.policies().current();
    }

    Inputs inputs(ClusterSnapshot snapshot) {
        boolean current = current();
        List<Parsed<RebalancerSpec>> all = new ArrayList<>(rebalancers.values());
        if (all.size() > MOST_REBALANCERS) {
            all.sort(Comparator.<Parsed<RebalancerSpec>, Instant>comparing(Parsed::createdAt)
                    .thenComparing(Parsed::name));
        }
        List<Parsed<RebalancerSpec>> active = all.stream()
                .limit(MOST_REBALANCERS)
                .sorted(Comparator.comparing(Parsed::name))
                .toList();
        Map<String, ObjectNode> stored = new HashMap<>();
        active.forEach(each -> stored.put(each.name(), each.object()));
        memoryStatus(snapshot).ifPresent(object -> stored.put(MemoryRelief.NAME, object));
        ReliefConfig config = new ReliefConfig(
                active.stream()
                        .map(each -> RebalancerSpec.rules(
                                each, placement::policy, placement::policyIdOf, options.maxHotPercent()))
                        .toList(),
                stored.containsKey(MemoryRelief.NAME) ? Optional.of(options.memoryRelief()) : Optional.empty(),
                path.gate(snapshot, current),
                tracker,
                placement.expected(snapshot),
                pod -> placement.policyOf(pod).filter(policy -> callers.consultedFor(pod)),
                settings.period());
        return new Inputs(snapshot, config, active, all.subList(active.size(), all.size()), stored);
    }

    /** Empty while it is not known, and in a cluster where memory relief has never had a node. */
    private Optional<ObjectNode> memoryStatus(ClusterSnapshot snapshot) {
        if (!memoryStatus.current()) {
            return Optional.empty();
        }
        Predicate<NodeInfo> inflated = options.memoryRelief()::watches;
        return memoryStatus
                .get(memoryRef.key())
                .or(() -> snapshot.nodes().values().stream()
                        .filter(inflated.or(NodeTaint.LOW_MEMORY::isOn))
                        .findAny()
                        .map(node -> memoryRef.skeleton()));
    }

    Decision<ReliefState> decide(Inputs inputs) {
        Decision<ReliefState> decision = new ReliefDecider().decide(inputs.cluster, inputs.config, state(inputs));
        last = decision.state();
        return decision;
    }

    /** What is stored is the only record of past evictions, as another replica may have made them. */
    private ReliefState state(Inputs inputs) {
        return last.withHistories(Maps.toMap(inputs.stored.keySet(), name -> history(inputs, name)));
    }

    EvictionHistory history(Inputs inputs, String name) {
        return tracker.read(
                store.latest(name, requireNonNull(inputs.stored.get(name))).path("status"));
    }

    /** Those of the Rebalancers' policies that some pod names. It stops looking once it has found them all. */
    Set<TasPolicyId> policiesWithPods(Inputs inputs) {
        Set<TasPolicyId> named = inputs.rebalancers.stream()
                .flatMap(each -> each.spec().stream())
                .map(RebalancerSpec::policy)
                .collect(toSet());
        Set<TasPolicyId> found = new HashSet<>();
        for (PodInfo pod : inputs.cluster.pods().values()) {
            if (found.size() == named.size()) {
                break;
            } else if (!pod.finished()) {
                placement.policyIdOf(pod).filter(named::contains).ifPresent(found::add);
            }
        }
        return found;
    }
}
