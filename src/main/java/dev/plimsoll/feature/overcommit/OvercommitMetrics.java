package dev.plimsoll.feature.overcommit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.decide.overcommit.size.Sizing;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.runtime.watch.Watch;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Gauges for alerts and for the gain. Only a node in trouble gets a series of its own. */
final class OvercommitMetrics {
    private final MultiGauge nodes;
    private final MultiGauge held;
    private final MultiGauge deflated;
    private final MultiGauge limited;
    private final MultiGauge invalid;
    private final MultiGauge poolHeld;
    private final MultiGauge poolExtra;
    private final Map<ResourceName, MultiGauge> real = new EnumMap<>(ResourceName.class);
    private final Map<ResourceName, MultiGauge> gained = new EnumMap<>(ResourceName.class);
    private final AtomicInteger policy = new AtomicInteger();
    private final MeterRegistry meters;

    OvercommitMetrics(MeterRegistry meters) {
        this.meters = meters;
        nodes = gauge("nodes", "Nodes that follow the config");
        held = gauge("over.target", "1 for each node that its pods hold above its target");
        deflated = gauge("deflated", "1 for each node that advertises less than its pods need and it was meant to");
        limited = gauge("limited.nodes", "Nodes by what keeps their ratio from being higher");
        invalid = gauge("invalid.config", "1 for each stored config that is invalid");
        poolHeld = gauge("pool.held.nodes", "Nodes of the pool whose pods request more than their target");
        poolExtra = gauge("pool.extra.nodes", "More nodes that the pool would need at its real size");
        for (ResourceName resource : ResourceName.values()) {
            String unit = resource == ResourceName.CPU ? "cpu.cores" : "memory.bytes";
            real.put(resource, gauge("real." + unit, "Real allocatable of the config's nodes"));
            gained.put(
                    resource,
                    gauge("gained." + unit, "Allocatable that the config's nodes advertise above their real size"));
        }
        Gauge.builder("plimsoll.overcommit.admission.policy", policy, AtomicInteger::get)
                .description("1 on the leader while an admission policy keeps nodes inflated without any replica")
                .register(meters);
    }

    private MultiGauge gauge(String name, String description) {
        return MultiGauge.builder("plimsoll.overcommit." + name)
                .description(description)
                .register(meters);
    }

    void policyInForce(boolean inForce) {
        policy.set(inForce ? 1 : 0);
    }

    /** Sizes are what the nodes advertise now, not what was decided, so that a gain that is lost shows. */
    void update(
            List<NodeDecision> decisions,
            Watch<NodeInfo> stored,
            Collection<Config> configs,
            Map<String, StepDown> stepDowns) {
        Map<MultiGauge, Map<Tags, Double>> rows = new HashMap<>();
        Stream.of(List.of(nodes, held, deflated, limited, invalid, poolHeld, poolExtra), real.values(), gained.values())
                .flatMap(Collection::stream)
                .forEach(gauge -> rows.put(gauge, new HashMap<>()));
        Multimaps.index(decisions, decision -> requireNonNullElse(decision.config(), ""))
                .asMap()
                .forEach((config, pool) -> {
                    add(rows, nodes, Tags.of("config", config), pool.size());
                    for (ResourceName resource : ResourceName.values()) {
                        addPool(rows, Tags.of("config", config), resource, pool, stored);
                    }
                });
        configs.stream()
                .filter(config -> !config.valid())
                .forEach(config -> add(rows, invalid, Tags.of("config", config.name()), 1));
        stepDowns.forEach((pool, stepDown) -> {
            add(
                    rows,
                    poolHeld,
                    Tags.of("pool", pool),
                    stepDown.totals().nodesOverTarget().size());
            add(rows, poolExtra, Tags.of("pool", pool), stepDown.totals().extraNodes());
        });
        rows.forEach((gauge, values) -> gauge.register(
                values.entrySet().stream()
                        .<MultiGauge.Row<?>>map(row -> MultiGauge.Row.of(row.getKey(), row.getValue()))
                        .toList(),
                true));
    }

    private void addPool(
            Map<MultiGauge, Map<Tags, Double>> rows,
            Tags config,
            ResourceName resource,
            Collection<NodeDecision> pool,
            Watch<NodeInfo> stored) {
        Tags which = config.and("resource", resource.toString());
        Multiset<RatioLimit> limits = EnumMultiset.create(RatioLimit.class);
        double realSum = 0;
        double advertisedSum = 0;
        for (NodeDecision decision : pool) {
            Sizing sizing = decision.of(resource).sizing();
            long advertised = resource.of(
                    stored.get(decision.node()).map(NodeInfo::advertised).orElseGet(decision::advertised));
            realSum += sizing.real();
            advertisedSum += advertised;
            limits.add(decision.of(resource).limit());
            if (sizing.overTarget()) {
                add(rows, held, which.and("node", decision.node()), 1);
            }
            if (advertised < sizing.floor()) {
                add(rows, deflated, which.and("node", decision.node()), 1);
            }
        }
        double unit = resource == ResourceName.CPU ? 1000 : 1;
        add(rows, requireNonNull(real.get(resource)), config, realSum / unit);
        add(rows, requireNonNull(gained.get(resource)), config, (advertisedSum - realSum) / unit);
        limits.forEachEntry((limit, count) -> add(rows, limited, which.and("limit", limit.toString()), count));
    }

    private static void add(Map<MultiGauge, Map<Tags, Double>> rows, MultiGauge gauge, Tags tags, double amount) {
        requireNonNull(rows.get(gauge)).merge(tags, amount, Double::sum);
    }
}
