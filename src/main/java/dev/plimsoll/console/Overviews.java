package dev.plimsoll.console;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import dev.plimsoll.console.NodeSummary.Load;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.feature.guard.Guards;
import dev.plimsoll.manifest.Bundled;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Sums the cluster up. */
@ApplicationScoped
class Overviews {
    private static final int PODS_LISTED = 20;

    private final Fleet fleet;
    private final ClusterState cluster;
    private final Guards guards;

    private final OnDemand onDemand;
    private final Brake brake;
    private final Leadership leadership;
    private final Settings settings;
    private final Clock clock;

    Overviews(
            Fleet fleet,
            ClusterState cluster,
            Guards guards,
            OnDemand onDemand,
            Brake brake,
            Leadership leadership,
            Settings settings,
            Clock clock) {
        this.fleet = fleet;
        this.cluster = cluster;
        this.guards = guards;

        this.onDemand = onDemand;
        this.brake = brake;
        this.leadership = leadership;
        this.settings = settings;
        this.clock = clock;
    }

    Overview now() {
        List<NodeSummary> nodes = fleet.nodes();
        boolean brakes = settings.needed(Service.BRAKE);
        return new Overview(
                Bundled.version(),
                mode(),
                nodes.size(),
                (int) nodes.stream().filter(node -> !node.risks().isEmpty()).count(),
                (int) nodes.stream()
                        .filter(node -> node.cpu().ratio() > 1 || node.memory().ratio() > 1)
                        .count(),
                nodes.stream().map(NodeSummary::cpu).reduce(Load.NONE, Load::plus),
                nodes.stream().map(NodeSummary::memory).reduce(Load.NONE, Load::plus),
                brakes ? brake.reasons() : List.of(),
                warnings(nodes.size()),
                pods(pod -> pod.nodeName().isEmpty() && !pod.whyUnscheduled().isEmpty(), PodInfo::whyUnscheduled),
                pods(
                        pod -> pod.labels().containsKey(DrainingMark.LABEL)
                                && !pod.terminating()
                                && guards.protection(pod).mark().isPresent(),
                        this::drainNote));
    }

    private String mode() {
        if (!settings.writes()) {
            return settings.stateless() ? "stateless" : "dry-run";
        }
        return leadership.leading() ? "leader" : "follower";
    }

    private List<String> warnings(int nodes) {
        List<String> warnings = new ArrayList<>();
        ImmutableMap.<String, Watch<?>>of(
                        "Nodes", cluster.nodes(), "Pods", cluster.pods(), "Events", onDemand.decisions())
                .forEach((kind, watch) -> {
                    if (!watch.problem().isEmpty()) {
                        warnings.add(kind + " cannot be read, so what is shown of them may be old or missing: "
                                + watch.problem());
                    }
                });
        Instant now = clock.instant();
        fleet.metrics().stream()
                .filter(metric -> nodes > 0 && metric.phase() != Metric.Phase.LOADING && metric.freshCount(now) == 0)
                .forEach(metric -> warnings.add(
                        "No node has a fresh reading of " + metric.name() + ": " + metric.whyMissing(now)));
        return warnings;
    }

    private Overview.Pods pods(Predicate<PodInfo> wanted, Function<PodInfo, String> note) {
        List<PodInfo> pods = cluster.pods().values().stream().filter(wanted).toList();
        return new Overview.Pods(
                pods.size(),
                pods.stream()
                        .collect(Comparators.least(
                                PODS_LISTED,
                                Comparator.comparing(PodInfo::namespace).thenComparing(PodInfo::name)))
                        .stream()
                        .map(pod -> new Overview.PodNote(pod.namespace(), pod.name(), note.apply(pod)))
                        .toList());
    }

    private String drainNote(PodInfo pod) {
        Instant now = clock.instant();
        return "on " + pod.nodeName()
                + guards.protection(pod)
                        .waitEnds()
                        .filter(now::isBefore)
                        .map(end -> ", held for at most another " + Durations.format(Duration.between(now, end)))
                        .orElse(", free to go at the next attempt");
    }
}
