package dev.plimsoll.decide.overcommit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.decide.overcommit.load.DynamicRatio.Move;
import dev.plimsoll.decide.overcommit.load.NodeLoad;
import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.decide.overcommit.size.Scale;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.decide.overcommit.size.Sizing;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides one node. A pass calls it for each, and whatever cannot wait for a pass calls it on a newer snapshot. */
public final class NodeDecider {
    /** While the pods are not known for sure, a node needs all that it has advertised. */
    public static final Size UNKNOWN_NEED = new Size(Long.MAX_VALUE, Long.MAX_VALUE);

    private final ClusterSnapshot cluster;
    private final OvercommitInputs inputs;
    private final OvercommitState pools;
    private final NodeState state;
    private final NodeInfo node;
    private final @Nullable OvercommitConfig config;

    NodeDecider(ClusterSnapshot cluster, OvercommitInputs inputs, OvercommitState pools, NodeState state) {
        this.cluster = cluster;
        this.inputs = inputs;
        this.pools = pools;
        this.state = state;
        node = state.node();
        config = inputs.configOf(node);
    }

    /** Between passes. Whose turn it is to step down, and which pods wait for the node, is as the last pass found. */
    public static NodeDecider of(
            NodeInfo node, ClusterSnapshot cluster, OvercommitInputs inputs, OvercommitState last) {
        NodeState before = last.of(node);
        return new NodeDecider(
                cluster,
                inputs,
                last,
                before.next(
                        node,
                        cluster,
                        inputs,
                        last.weekOf(node),
                        before.daemonSets().unscheduled(),
                        false));
    }

    /** What its pods request, with room for DaemonSet pods that are being replaced. */
    public Size needed() {
        return cluster.podsCurrent() ? requested() : UNKNOWN_NEED;
    }

    private Size requested() {
        return state.requested().plus(state.daemonSets().within(node.real()));
    }

    /** The next change that the node needs, if any. */
    public Optional<Action> action() {
        return NodeActions.next(state, decide(), cluster.now()).filter(action -> NodeActions.safe(action, inputs));
    }

    public NodeDecision decide() {
        return decide(pools.stepDown(SizeRecord.poolOf(node)).waitOf(node));
    }

    /** {@code wait} is why a {@linkplain RatioLimit#fallsGradually gradual} fall may not begin yet, if so. */
    NodeDecision decide(@Nullable String wait) {
        // A node that cannot be taken on yet stays real, whatever annotations Katalyst left on it.
        boolean takenOn = SizeRecord.byPlimsoll(node)
                || SizeRecord.inflated(node)
                || (ready() && inputs.webhookProven() && inputs.policyProven());
        AgentReport agent = AgentReport.inForce(node, cluster, inputs);
        long guaranteedMillis = agent.guaranteedMillis();
        if (pools.cpuManager(node) == CpuManagerPolicy.STATIC) {
            // The agent may be absent, or may have counted fewer than the pods have by now.
            guaranteedMillis =
                    Math.max(guaranteedMillis, CpuManagerPolicy.exclusiveMillis(cluster.podsOn(node.name())));
        }
        ResourceDecision cpu = decide(ResourceName.CPU, takenOn, agent, guaranteedMillis, wait);
        ResourceDecision memory = decide(ResourceName.MEMORY, takenOn, agent, 0, wait);
        return new NodeDecision(
                node.name(),
                config == null ? null : config.name(),
                config == null ? cpu.steppingDown() || memory.steppingDown() : takenOn,
                inflateCapacity(),
                guaranteedMillis,
                cpu,
                memory);
    }

    private ResourceDecision decide(
            ResourceName resource, boolean takenOn, AgentReport agent, long guaranteed, @Nullable String wait) {
        BigDecimal inForce = takenOn ? SizeRecord.ratio(node, resource) : BigDecimal.ONE;
        DynamicRatio dynamic = config == null ? null : config.dynamic().get(resource);
        String cap = config == null ? null : agent.caps().get(resource);
        String configured = config == null ? "1" : config.ratio(resource);
        Move move;
        if (config == null) {
            Move real = new Move(BigDecimal.ONE, RatioLimit.NO_CONFIG, "no valid config selects the node", null);
            move = restrained(real, inForce, cap, wait);
        } else if (dynamic == null) {
            Move fixed = new Move(new BigDecimal(configured), RatioLimit.CONFIGURED, "set by " + config.name(), null);
            move = restrained(fixed, inForce, cap, wait);
        } else {
            NodeLoad load = requireNonNull(state.loads().get(resource));
            double real = Math.max(1, resource.of(node.real()));
            DynamicRatio.Taken taken = new DynamicRatio.Taken(resource.of(requested()) / real, guaranteed / real);
            Optional<BigDecimal> last = Ratios.parse(
                    node.annotations().get(RatioAnnotations.of(resource).dynamic()));
            Move wanted = dynamic.next(
                    last.orElse(inForce.max(dynamic.fallback())), load, taken, inputs.timing(), cluster.now());
            move = restrained(dynamic.underLoad(wanted, inForce, load, taken, inputs.timing()), inForce, cap, wait);
            // A step that was capped or blocked was not tried, so the next must not build on it.
            boolean tried = move.limit() == RatioLimit.WAITING_TO_STEP_DOWN
                    || move.ratio().compareTo(wanted.ratio()) == 0;
            configured = Ratios.format(tried ? move.ratio() : wanted.ratio().min(last.orElse(wanted.ratio())));
        }
        Sizing sizing = Sizing.of(
                resource,
                SizeField.capacity(resource).real(node),
                SizeField.allocatable(resource).real(node),
                new Scale(move.ratio(), guaranteed, inflateCapacity()),
                resource.of(needed()),
                takenOn ? SizeRecord.lastAdvertised(node, resource) : resource.of(node.advertised()));
        return new ResourceDecision(
                move.ratio(), move.limit(), move.reason(), dynamic != null, move.supported(), configured, cap, sizing);
    }

    /** The move after the agent's cap, and after whatever stops a rise or delays a fall. */
    private Move restrained(Move wanted, BigDecimal inForce, @Nullable String cap, @Nullable String wait) {
        BigDecimal highest = cap == null ? wanted.ratio() : new BigDecimal(cap).max(BigDecimal.ONE);
        Move move = highest.compareTo(wanted.ratio()) < 0
                ? wanted.to(highest, RatioLimit.REALTIME_CAP, "capped by Katalyst's node agent")
                : wanted;
        int direction = move.ratio().compareTo(inForce);
        if (direction < 0 && wait != null && move.limit().fallsGradually()) {
            return move.to(
                    inForce,
                    RatioLimit.WAITING_TO_STEP_DOWN,
                    "waits to fall to " + Ratios.format(move.ratio()) + ": " + wait);
        }
        return direction > 0 ? rise(move, inForce) : move;
    }

    private Move rise(Move move, BigDecimal inForce) {
        if (!ready()) {
            return move.to(inForce, RatioLimit.NODE_NOT_READY, "the node is not Ready");
        }
        if (!inputs.webhookProven()) {
            return move.to(inForce, RatioLimit.WEBHOOK_UNPROVEN, "the API server is not known to reach the webhook");
        }
        if (!inputs.policyProven()) {
            String reason = "no admission policy is known to keep its size while Plimsoll is down";
            return move.to(inForce, RatioLimit.NO_OUTAGE_PROTECTION, reason);
        }
        return inputs.brake().isEmpty()
                ? move
                : move.to(inForce, RatioLimit.BRAKE, "the brake is on: " + Names.few(inputs.brake()));
    }

    private boolean ready() {
        return node.ready() && Iterables.all(SizeField.ALL, field -> field.storedAmount(node) > 0);
    }

    /** A node that is stepping down after its config has gone keeps that config's choice. */
    private boolean inflateCapacity() {
        return config == null ? SizeRecord.inflatesCapacity(node) : config.inflateCapacity();
    }
}
