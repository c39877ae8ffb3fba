package dev.plimsoll.console;

import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.ResourceDecision;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.feature.overcommit.Overcommit;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.feature.rebalance.Rebalancing;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gathers the reasons that the features give for one node. */
@ApplicationScoped
class NodeExplainer {
    static final int DECISIONS = 10;

    private final Fleet fleet;
    private final ClusterState cluster;
    private final Placement placement;
    private final Overcommit overcommit;
    private final Rebalancing rebalancing;

    private final OnDemand onDemand;
    private final Clock clock;

    NodeExplainer(
            Fleet fleet,
            ClusterState cluster,
            Placement placement,
            Overcommit overcommit,
            Rebalancing rebalancing,
            OnDemand onDemand,
            Clock clock) {
        this.fleet = fleet;
        this.cluster = cluster;
        this.placement = placement;
        this.overcommit = overcommit;
        this.rebalancing = rebalancing;

        this.onDemand = onDemand;
        this.clock = clock;
    }

    NodeExplanation explain(String name) {
        NodeSummary summary = fleet.node(name);
        ObjectRef ref = ResourceType.NODE.named(name);
        return new NodeExplanation(
                summary,
                fleet.metrics().stream()
                        .map(metric -> measurement(metric, name, clock.instant()))
                        .toList(),
                overcommit.node(name).map(NodeExplainer::ratios).orElse(List.of()),
                marks(name),
                fleet.policies().stream()
                        .map(policy -> admittance(policy, name))
                        .toList(),
                rebalancing.node(name).stream()
                        .map(view -> view.rebalancer() + ": " + view.verdict().message()
                                + (view.hotSince() == null ? "" : " (hot since " + view.hotSince() + ")"))
                        .toList(),
                cluster.snapshot().podsOn(name).stream()
                        .map(pod -> pod.ref().key())
                        .sorted()
                        .toList(),
                onDemand.decisions(decision -> decision.concerns(ref), DECISIONS));
    }

    private NodeExplanation.Admittance admittance(PlacementPolicy policy, String node) {
        NodeVerdicts verdicts = placement.verdicts(Optional.of(policy));
        return new NodeExplanation.Admittance(
                policy.id().toString(),
                verdicts.rejection(node),
                PodExplainer.figures(verdicts.readings(), policy.metrics(), node));
    }

    private static NodeExplanation.Measurement measurement(Metric metric, String node, Instant now) {
        Reading reading = metric.readings().get(node);
        if (reading == null) {
            return new NodeExplanation.Measurement(metric.name(), null, null, false, metric.whyMissing(now));
        }
        boolean fresh = metric.fresh(node, now).isPresent();
        String source =
                metric.source() + (reading.dated() ? "" : "; of unknown age, so it cannot evict or raise a ratio");
        return new NodeExplanation.Measurement(
                metric.name(),
                reading.value(),
                Math.max(0, Duration.between(reading.takenAt(), now).toSeconds()),
                fresh,
                fresh ? source : metric.whyMissing(now));
    }

    private static List<NodeExplanation.Ratio> ratios(NodeDecision decision) {
        return Stream.of(ResourceName.values())
                .map(resource -> {
                    ResourceDecision decided = decision.of(resource);
                    return new NodeExplanation.Ratio(
                            resource.toString(),
                            decided.ratio(),
                            decided.limit().toString(),
                            decided.sizing().allocatable(),
                            decided.describe());
                })
                .toList();
    }

    private List<NodeExplanation.NodeMark> marks(String name) {
        List<NodeExplanation.NodeMark> marks = new ArrayList<>();
        placement
                .labels()
                .reasons(name)
                .forEach((mark, reason) ->
                        marks.add(new NodeExplanation.NodeMark(mark.toString(), carries(name, mark), reason)));
        boolean tainted =
                cluster.nodes().get(name).filter(NodeTaint.OVER_TARGET::isOn).isPresent();
        boolean held = overcommit.node(name).filter(NodeDecision::overTarget).isPresent();
        if (tainted || held) {
            marks.add(new NodeExplanation.NodeMark(
                    NodeTaint.OVER_TARGET.toString(),
                    tainted,
                    held ? "its pods request more than its overcommit target" : "no longer called for"));
        }
        return marks;
    }

    private boolean carries(String name, NodeMark mark) {
        return cluster.nodes()
                .get(name)
                .filter(node -> mark.equals(NodeMark.TAINT)
                        ? NodeTaint.HOT.isOn(node)
                        : mark.value().equals(node.labels().get(mark.key())))
                .isPresent();
    }
}
