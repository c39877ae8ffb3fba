package dev.plimsoll.feature.rebalance;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.relief.ReliefReport;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.StatusUpdate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The status of a Rebalancer, or of memory relief. */
final class RebalancerStatus {
    private RebalancerStatus() {}

    /**
     * @param policy the one that it names, if any
     * @param withPods the policies that some pod names
     */
    static Rebalancer.Status of(
            JsonNode stored,
            ReliefReport report,
            EvictionHistory history,
            Optional<TasPolicyId> policy,
            Set<TasPolicyId> withPods,
            Instant now) {
        Optional<EvictionVerdict> noPods = policy.filter(id -> !withPods.contains(id))
                .flatMap(id -> EvictionReason.NO_PODS.stop(
                        "no pod names " + id + " in its label " + PlacementPolicy.POD_LABEL));
        Optional<EvictionVerdict> idle = report.overallStop()
                .or(() -> report.hotNodes() == 0
                        ? report.fault()
                                .or(() -> Optional.of(
                                        new EvictionVerdict(EvictionReason.NOT_HOT, "no node is hot", null)))
                        : noPods.or(report::rateStop));
        Conditions conditions = new Conditions(stored, now);
        String but = noPods.map(verdict -> ", but " + verdict.message()).orElse("");
        add(conditions, "Ready", report.fault(), "Watching", "its rules and their readings can be used" + but);
        add(conditions, "Active", idle, "NodesHot", "pods may leave the hot nodes; status.nodes says why some stay");
        if (policy.isPresent()) {
            add(conditions, "CoversPods", noPods, "PodsFound", "the TASPolicy covers at least one pod");
        }
        return new Rebalancer.Status(
                stored.at("/metadata/generation").asLong(),
                conditions.list(),
                report.hotNodes(),
                report.nodes(),
                history.moves(),
                history.backoffs());
    }

    static StatusUpdate overLimit(Parsed<RebalancerSpec> rebalancer, EvictionHistory history, Instant now) {
        Optional<EvictionVerdict> fault = EvictionReason.OVER_LIMIT.stop(
                rebalancer + " is not among the " + Rebalancing.MOST_REBALANCERS + " oldest");
        ReliefReport report = new ReliefReport(fault, fault, Optional.empty(), 0, List.of());
        return rebalancer.withStatus(of(rebalancer.object(), report, history, Optional.empty(), Set.of(), now));
    }

    private static void add(
            Conditions conditions, String type, Optional<EvictionVerdict> against, String reason, String message) {
        conditions.add(
                type,
                against.isEmpty(),
                against.map(verdict -> verdict.reason().word()).orElse(reason),
                against.map(EvictionVerdict::message).orElse(message));
    }
}
