package dev.plimsoll.console;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.plimsoll.console.PodExplanation.Candidate;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.feature.placement.Callers;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.feature.rebalance.Rebalancing;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers the reasons that the features give for one pod. */
@ApplicationScoped
class PodExplainer {
    private final Fleet fleet;
    private final ClusterState cluster;
    private final Placement placement;
    private final Callers callers;
    private final Removals removals;
    private final Rebalancing rebalancing;
    private final OnDemand onDemand;

    PodExplainer(
            Fleet fleet,
            ClusterState cluster,
            Placement placement,
            Callers callers,
            Removals removals,
            Rebalancing rebalancing,
            OnDemand onDemand) {
        this.fleet = fleet;
        this.cluster = cluster;
        this.placement = placement;
        this.callers = callers;
        this.removals = removals;
        this.rebalancing = rebalancing;
        this.onDemand = onDemand;
    }

    PodExplanation explain(ObjectRef ref) {
        onDemand.requireCluster();
        if (!cluster.pods().loaded()) {
            throw new Refusal(503, "pods cannot be read: " + cluster.pods().problem());
        }
        PodInfo pod = cluster.pods().get(ref.key()).orElseThrow(() -> new Refusal(404, "there is no pod " + ref.key()));
        Optional<TasPolicyId> named = fleet.places() ? placement.policyIdOf(pod) : Optional.empty();
        Optional<PlacementPolicy> policy = named.flatMap(placement::policy);
        Removals.Outlook removal = removals.of(pod);
        return new PodExplanation(
                pod.namespace(),
                pod.name(),
                pod.terminating() ? "Terminating" : pod.phase(),
                Strings.emptyToNull(pod.nodeName()),
                named.map(TasPolicyId::toString).orElse(null),
                notes(pod, named, policy),
                policy.map(found -> candidates(found, placement.verdicts(policy).forRequests(pod.requests())))
                        .orElse(List.of()),
                removal.eviction(),
                removal.deletion(),
                rebalancing(rebalancing.verdict(pod)),
                onDemand.decisions(decision -> decision.concerns(ref), NodeExplainer.DECISIONS));
    }

    private static String rebalancing(EvictionVerdict verdict) {
        return verdict.evictable()
                ? "due to be moved, and " + verdict.destination() + " has room: " + verdict.message()
                : "not being moved: " + verdict.message();
    }

    private List<String> notes(PodInfo pod, Optional<TasPolicyId> named, Optional<PlacementPolicy> policy) {
        List<String> notes = new ArrayList<>();
        if (!pod.whyUnscheduled().isEmpty()) {
            notes.add("The scheduler says: " + pod.whyUnscheduled());
        }
        if (!fleet.places()) {
            notes.add("Placement is off, so Plimsoll has no say in where it goes.");
        } else if (named.isEmpty()) {
            notes.add("It has no " + PlacementPolicy.POD_LABEL
                    + " label and no default policy applies, so every node passes.");
        } else if (policy.isEmpty()) {
            notes.add("There is no TASPolicy " + named.get() + ", so every node passes.");
        } else {
            policy.get().problems().forEach(problem -> notes.add("Part of its policy is skipped: " + problem));
            if (!callers.consultedFor(pod)) {
                notes.add("Its scheduler has not been seen to call Plimsoll, and may not follow these verdicts.");
            }
        }
        return notes;
    }

    /** As the scheduler asks: the filter first, and then scores for the nodes that pass. */
    static List<Candidate> candidates(PlacementPolicy policy, NodeVerdicts verdicts) {
        Readings readings = verdicts.readings();
        List<String> passing = readings.nodes().names(verdicts.passing());
        double[] ratings = verdicts.ratings(passing);
        Map<String, Integer> scores = new HashMap<>();
        for (int i = 0; i < ratings.length; i++) {
            if (NodeVerdicts.score(ratings[i]) != NodeVerdicts.UNSCORED) {
                scores.put(passing.get(i), NodeVerdicts.score(ratings[i]));
            }
        }
        Set<String> metrics = policy.metrics();
        return readings.nodes().names().stream()
                .map(node -> new Candidate(
                        node, verdicts.rejection(node), scores.get(node), figures(readings, metrics, node)))
                .sorted(Comparator.comparing((Candidate candidate) -> candidate.rejection() != null)
                        .thenComparingInt(candidate -> -requireNonNullElse(candidate.score(), NodeVerdicts.UNSCORED))
                        .thenComparing(Candidate::node, NodePage.NAME_ORDER))
                .toList();
    }

    static List<PodExplanation.Figure> figures(Readings readings, Set<String> metrics, String node) {
        int row = readings.nodes().row(node);
        return metrics.stream()
                .flatMap(metric -> readings.fresh(metric, row).stream()
                        .map(reading -> new PodExplanation.Figure(
                                metric, reading.approximate(), readings.expected(metric, row)[0])))
                .toList();
    }
}
