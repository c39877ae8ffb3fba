package dev.plimsoll.console;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import dev.plimsoll.console.NodeSummary.Load;
import dev.plimsoll.console.NodeSummary.Risk;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.DontSchedule;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.feature.overcommit.Overcommit;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.feature.placement.PlacementFeature;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.telemetry.Telemetry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every node's load, and what the features hold against it. */
@ApplicationScoped
class Fleet {
    static final Set<String> USE = Set.of(Metric.CPU_PERCENT, Metric.MEMORY_PERCENT);

    /** Only draws the eye to a node that no policy covers; nothing acts on it. */
    private static final double FULL = 0.9;

    private final ClusterState cluster;
    private final Placement placement;
    private final Overcommit overcommit;
    private final Telemetry telemetry;
    private final OnDemand onDemand;
    private final Settings settings;
    private final Clock clock;
    private final Supplier<List<NodeSummary>> recent =
            Suppliers.memoizeWithExpiration(this::survey, Duration.ofSeconds(1));

    Fleet(
            ClusterState cluster,
            Placement placement,
            Overcommit overcommit,
            Telemetry telemetry,
            OnDemand onDemand,
            Settings settings,
            Clock clock) {
        this.cluster = cluster;
        this.placement = placement;
        this.overcommit = overcommit;
        this.telemetry = telemetry;
        this.onDemand = onDemand;
        this.settings = settings;
        this.clock = clock;
    }

    /** Up to a second old, so that many open pages cost no more than one. */
    List<NodeSummary> nodes() {
        prepare();
        return recent.get();
    }

    NodeSummary node(String name) {
        prepare();
        NodeInfo node = cluster.nodes().get(name).orElseThrow(() -> new Refusal(404, "there is no node " + name));
        return summary(node, overcommit.node(name).orElse(null), heat().get(name));
    }

    /** Those that decisions or the hulls rest on, by name. */
    List<Metric> metrics() {
        return Stream.concat(USE.stream(), telemetry.inUse().stream().map(Metric::name))
                .distinct()
                .sorted()
                .map(telemetry::metric)
                .toList();
    }

    boolean places() {
        return settings.needed(PlacementFeature.POLICIES);
    }

    /** The TASPolicies in force, by name. */
    List<PlacementPolicy> policies() {
        if (!places()) {
            return List.of();
        }
        OnDemand.settled(placement.policies());
        return placement.applied();
    }

    private void prepare() {
        onDemand.requireCluster();
        onDemand.fetch(USE);
    }

    private List<NodeSummary> survey() {
        Map<String, NodeDecision> decisions = Maps.uniqueIndex(overcommit.nodes(), NodeDecision::node);
        ListMultimap<String, String> heat = heat();
        return cluster.nodes().values().stream()
                .map(node -> summary(node, decisions.get(node.name()), heat.get(node.name())))
                .toList();
    }

    /** By node, the violated rules that keep pods off it or move them away. */
    private ListMultimap<String, String> heat() {
        ListMultimap<String, String> heat = ArrayListMultimap.create();
        Readings readings = placement.measured(cluster.snapshot());
        for (PlacementPolicy policy : policies()) {
            Stream.of(DontSchedule.NAME, Deschedule.NAME)
                    .flatMap(type -> policy.strategy(type).stream())
                    .flatMap(strategy -> readings.violations(strategy, strategy.describe()).stream())
                    .forEach(finding ->
                            readings.nodes().names(finding.rows()).forEach(node -> heat.put(node, finding.reason())));
        }
        return heat;
    }

    private NodeSummary summary(NodeInfo node, @Nullable NodeDecision decision, List<String> heat) {
        Size requested = cluster.snapshot().requestedOn(node.name());
        Load cpu = load(node, ResourceName.CPU, requested);
        Load memory = load(node, ResourceName.MEMORY, requested);
        return new NodeSummary(
                node.name(),
                node.ready(),
                cluster.snapshot().podsOn(node.name()).size(),
                cpu,
                memory,
                decision == null ? null : decision.config(),
                risks(node.ready(), cpu, memory, decision != null && decision.overTarget(), heat));
    }

    private Load load(NodeInfo node, ResourceName resource, Size requested) {
        long real = resource.of(node.real());
        return new Load(
                real,
                resource.of(node.advertised()),
                resource.of(requested),
                telemetry
                        .metric(resource.metric())
                        .fresh(node.name(), clock.instant())
                        .map(percent -> Math.round(percent.approximate() * real / 100))
                        .orElse(null));
    }

    static List<Risk> risks(boolean ready, Load cpu, Load memory, boolean held, List<String> heat) {
        List<Risk> risks = new ArrayList<>();
        if (!ready) {
            risks.add(new Risk("NotReady", "the node is not Ready"));
        }
        heat.forEach(rule -> risks.add(new Risk("Hot", rule)));
        if (held) {
            risks.add(new Risk(
                    "OverTarget", "its pods request more than its ratio allows, so it is held above its target"));
        }
        ImmutableMap.of("CPU", cpu, "memory", memory).forEach((resource, load) -> {
            if (load.usedShare() >= FULL) {
                risks.add(new Risk(
                        "Full", "it uses " + Math.round(100 * load.usedShare()) + "% of its real " + resource));
            } else if (load.used() == null && load.advertised() > load.real()) {
                risks.add(new Risk("NoReadings", "its " + resource + " is overcommitted, and has no fresh reading"));
            }
        });
        return risks;
    }
}
