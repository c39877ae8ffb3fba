package dev.plimsoll.replay;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.consolidation.ConsolidationDecider;
import dev.plimsoll.decide.consolidation.ConsolidationState;
import dev.plimsoll.decide.packing.PackingConfig;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.simulate.SimulatedPolicy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Another policy with Plimsoll's own consolidation, so that policies differ only in how they size pods or nodes. */
final class Consolidated implements SimulatedPolicy {
    private final SimulatedPolicy policy;
    private final PackingConfig config = PackingConfig.defaults(node -> true);
    private ConsolidationState state = ConsolidationState.EMPTY;

    Consolidated(SimulatedPolicy policy) {
        this.policy = policy;
    }

    @Override
    public Map<String, String> nodeLabels() {
        return policy.nodeLabels();
    }

    @Override
    public PodInfo admit(ClusterSnapshot cluster, PodInfo pod) {
        return policy.admit(cluster, pod);
    }

    @Override
    public List<Action> pass(ClusterSnapshot cluster) {
        List<Action> actions = new ArrayList<>(policy.pass(cluster));
        Decision<ConsolidationState> decision = new ConsolidationDecider().decide(cluster, config, state);
        state = decision.state();
        actions.addAll(decision.actions());
        return actions;
    }

    @Override
    public boolean waiting(Instant now) {
        return policy.waiting(now) || state.waiting(now);
    }
}
