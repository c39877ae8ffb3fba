package dev.plimsoll.feature.overcommit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.OvercommitState;
import dev.plimsoll.decide.overcommit.PoolTotals;
import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.decide.overcommit.size.Sizing;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Gauges for alerts and for the gain. Only a node in trouble gets a series of its own. */
final class OvercommitMetrics {
    private final Series nodes;
    private final Series overTarget;
    private final Series deflated;
    private final Series limited;
    private final Series invalid;
    private final Series poolOverTarget;
    private final Series poolExtra;
    private final Map<ResourceName, Series> real = new EnumMap<>(ResourceName.class);
    private final Map<ResourceName, Series> gained = new EnumMap<>(ResourceName.class);
    private final List<Series> all = new ArrayList<>();
    private final AtomicInteger policy = new AtomicInteger();
    private final MeterRegistry meters;

    /** One gauge, and the sums for its next update. */
    private record Series(MultiGauge gauge, Map<Tags, Double> sums) {
        void add(Tags tags, double amount) {
            sums.merge(tags, amount, Double::sum);
        }

        void publish() {
            List<MultiGauge.Row<?>> rows = new ArrayList<>();
            sums.forEach((tags, sum) -> rows.add(MultiGauge.Row.of(tags, sum)));
            sums.clear();
            gauge.register(rows, true);
        }
    }

    OvercommitMetrics(MeterRegistry meters) {
        this.meters = meters;
        nodes = gauge("nodes", "Nodes that follow the config");
        overTarget = gauge("over.target", "1 for each node that its pods hold above its target");
        deflated = gauge("deflated", "1 for each node that advertises less than its pods need and it was meant to");
        limited = gauge("limited.nodes", "Nodes by what keeps their ratio from being higher");
        invalid = gauge("invalid.config", "1 for each stored config that is invalid");
        poolOverTarget = gauge("pool.held.nodes", "Nodes of the pool whose pods request more than their target");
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

    private Series gauge(String name, String description) {
        MultiGauge.Builder gauge =
                MultiGauge.builder("plimsoll.overcommit." + name).description(description);
        Series series = new Series(gauge.register(meters), new HashMap<>());
        all.add(series);
        return series;
    }

    void policyInForce(boolean inForce) {
        policy.set(inForce ? 1 : 0);
    }

    void update(OvercommitState state, Collection<PoolConfig> configs) {
        Multimaps.index(state.decisions().values(), decision -> requireNonNullElse(decision.config(), ""))
                .asMap()
                .forEach((config, pool) -> {
                    nodes.add(Tags.of("config", config), pool.size());
                    for (ResourceName resource : ResourceName.values()) {
                        addPool(Tags.of("config", config), resource, pool, state);
                    }
                });
        configs.stream()
                .filter(config -> config.parsed().spec().isEmpty())
                .forEach(config -> invalid.add(Tags.of("config", config.name()), 1));
        state.stepDowns().forEach((pool, stepDown) -> {
            PoolTotals totals = stepDown.totals();
            poolOverTarget.add(Tags.of("pool", pool), totals.nodesOverTarget().size());
            poolExtra.add(Tags.of("pool", pool), totals.extraNodes());
        });
        all.forEach(Series::publish);
    }

    /** Sizes are what the nodes advertise now, not what was decided, so that a gain that is lost shows. */
    private void addPool(Tags config, ResourceName resource, Collection<NodeDecision> pool, OvercommitState state) {
        Tags which = config.and("resource", resource.toString());
        Multiset<RatioLimit> limits = EnumMultiset.create(RatioLimit.class);
        double realSum = 0;
        double advertisedSum = 0;
        for (NodeDecision decision : pool) {
            Sizing sizing = decision.of(resource).sizing();
            NodeInfo node = requireNonNull(state.nodes().get(decision.node())).node();
            long advertised = resource.of(node.advertised());
            realSum += sizing.real();
            advertisedSum += advertised;
            limits.add(decision.of(resource).limit());
            if (sizing.overTarget()) {
                overTarget.add(which.and("node", node.name()), 1);
            }
            if (advertised < sizing.floor()) {
                deflated.add(which.and("node", node.name()), 1);
            }
        }
        double unit = resource == ResourceName.CPU ? 1000 : 1;
        requireNonNull(real.get(resource)).add(config, realSum / unit);
        requireNonNull(gained.get(resource)).add(config, (advertisedSum - realSum) / unit);
        limits.forEachEntry((limit, count) -> limited.add(which.and("limit", limit.toString()), count));
    }
}
