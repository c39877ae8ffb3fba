package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Iterables;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.ResourceDecision;
import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.decide.overcommit.load.LoadHistory;
import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.decide.overcommit.size.Scale;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.decide.overcommit.size.Sizing;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one node's decision depends on.
 *
 * @param needed what its pods request, with room for DaemonSet pods that are being replaced
 * @param brake why the brake is on; empty if it is off
 * @param stepDownWait why a {@linkplain RatioLimit#fallsGradually gradual} fall may not begin yet, if so
 */
record Situation(
        NodeInfo node,
        @Nullable Config config,
        AgentReport agent,
        Size needed,
        Function<ResourceName, LoadHistory> history,
        List<String> brake,
        Safeguards safeguards,
        @Nullable String stepDownWait,
        RatioTiming pace,
        Instant now) {

    private record Block(RatioLimit limit, String reason) {}

    /** Whether overcommit has any business with a node. All others are left alone, whatever they carry. */
    static boolean concerns(NodeInfo node, boolean hasConfig) {
        return hasConfig
                || SizeRecord.byPlimsoll(node)
                || NodeTaint.OVER_TARGET.isOn(node)
                || (!SizeRecord.poolOf(node).isEmpty() && SizeRecord.inflated(node));
    }

    NodeDecision decide() {
        boolean inHand = SizeRecord.byPlimsoll(node) || SizeRecord.inflated(node);
        boolean mayBegin = ready() && safeguards.allowInflating();
        ResourceDecision cpu = decide(ResourceName.CPU, inHand || mayBegin);
        ResourceDecision memory = decide(ResourceName.MEMORY, inHand || mayBegin);
        boolean managed = config == null
                ? Stream.of(cpu, memory).anyMatch(decided -> decided.sizing().overTarget() || decided.waitsToStepDown())
                : inHand || mayBegin;
        return new NodeDecision(
                node.name(),
                config == null ? null : config.name(),
                managed,
                inflateCapacity(),
                agent.guaranteedMillis(),
                cpu,
                memory);
    }

    /** A node that is not {@code taken} on yet stays real, whatever annotations Katalyst left on it. */
    private ResourceDecision decide(ResourceName resource, boolean taken) {
        BigDecimal inForce = taken ? SizeRecord.ratio(node, resource) : BigDecimal.ONE;
        DynamicRatio dynamic = config == null ? null : config.dynamic().get(resource);
        Optional<BigDecimal> followed = Ratios.parse(
                node.annotations().get(RatioAnnotations.of(resource).dynamic()));
        DynamicRatio.Move move = wanted(resource, dynamic, followed, inForce);

        BigDecimal ratio = move.ratio();
        Block limit = new Block(move.limit(), move.reason());
        if (dynamic != null) {
            // A spike that a restart has forgotten is not known to be over.
            if (move.limit() == RatioLimit.NO_READINGS) {
                ratio = ratio.min(inForce.max(dynamic.fallback()));
            }
            Optional<BigDecimal> duringSpike = dynamic.duringSpike(ratio, history.apply(resource));
            if (duringSpike.isPresent()) {
                ratio = duringSpike.get();
                limit = new Block(
                        RatioLimit.LOAD,
                        "use peaks at a spike, so it is lowered from " + Ratios.format(move.ratio())
                                + " while that lasts");
            }
        }
        String cap = config == null ? null : agent.caps().get(resource);
        if (cap != null && new BigDecimal(cap).max(BigDecimal.ONE).compareTo(ratio) < 0) {
            ratio = new BigDecimal(cap).max(BigDecimal.ONE);
            limit = new Block(RatioLimit.REALTIME_CAP, "capped by Katalyst's node agent");
        }
        Optional<Block> block = block();
        boolean wouldRise = ratio.compareTo(inForce) > 0;
        if (block.isPresent() && wouldRise) {
            ratio = inForce;
            limit = block.get();
        }
        boolean waits = stepDownWait != null && limit.limit.fallsGradually() && ratio.compareTo(inForce) < 0;
        if (waits) {
            limit = new Block(RatioLimit.STEP_DOWN, "waits to fall to " + Ratios.format(ratio) + ": " + stepDownWait);
            ratio = inForce;
        }
        String configured = config == null ? "1" : config.ratioText(resource);
        if (dynamic != null) {
            // A step that was capped or blocked was not tried, so the next must not build on it.
            boolean tried = waits || ratio.compareTo(move.ratio()) == 0;
            configured = Ratios.format(tried ? ratio : move.ratio().min(followed.orElse(move.ratio())));
        }
        Sizing sizing = Sizing.of(
                resource,
                SizeField.capacity(resource).real(node),
                SizeField.allocatable(resource).real(node),
                new Scale(ratio, resource == ResourceName.CPU ? agent.guaranteedMillis() : 0, inflateCapacity()),
                resource.of(needed),
                taken ? SizeRecord.lastAdvertised(node, resource) : resource.of(node.advertised()));
        return new ResourceDecision(
                ratio, limit.limit, limit.reason, dynamic != null, move.supported(), configured, cap, sizing);
    }

    private DynamicRatio.Move wanted(
            ResourceName resource, @Nullable DynamicRatio dynamic, Optional<BigDecimal> followed, BigDecimal inForce) {
        if (config == null) {
            return new DynamicRatio.Move(
                    BigDecimal.ONE, RatioLimit.NO_CONFIG, "no valid config selects the node", null);
        }
        if (dynamic == null) {
            return new DynamicRatio.Move(
                    config.ratio(resource), RatioLimit.CONFIGURED, "set by " + config.name(), null);
        }
        return dynamic.next(followed.orElse(inForce.max(dynamic.fallback())), history.apply(resource), pace, now);
    }

    private Optional<Block> block() {
        if (!ready()) {
            return Optional.of(new Block(RatioLimit.NOT_READY, "the node is not Ready"));
        }
        if (!safeguards.webhook()) {
            return Optional.of(
                    new Block(RatioLimit.WEBHOOK_UNPROVEN, "the API server is not known to reach the webhook"));
        }
        if (!safeguards.policy()) {
            return Optional.of(new Block(
                    RatioLimit.NO_OUTAGE_PROTECTION,
                    "no admission policy is known to keep its size while Plimsoll is down"));
        }
        return brake.isEmpty()
                ? Optional.empty()
                : Optional.of(new Block(RatioLimit.BRAKE, "the brake is on: " + Names.few(brake)));
    }

    private boolean ready() {
        return node.ready() && Iterables.all(SizeField.ALL, field -> field.storedAmount(node) > 0);
    }

    /** A node that is stepping down after its config has gone keeps that config's choice. */
    private boolean inflateCapacity() {
        return config == null ? SizeRecord.inflatesCapacity(node) : config.inflateCapacity();
    }
}
