package dev.plimsoll.console;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.plimsoll.explanation.NodeFindings;
import dev.plimsoll.explanation.NodeSummary;
import dev.plimsoll.explanation.NodeSummary.Load;
import dev.plimsoll.explanation.Overview;
import dev.plimsoll.manifest.Bundled;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.loop.Brake;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sums up each node, and the cluster. */
@ApplicationScoped
class Overviews {
    private static final int PODS_LISTED = 20;

    private final Explainers explainers;
    private final ConsoleWatches watches;
    private final Brake brake;
    private final Leadership leadership;
    private final Settings settings;
    private final Cache<String, List<NodeSummary>> recent =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofSeconds(1)).build();

    Overviews(Explainers explainers, ConsoleWatches watches, Brake brake, Leadership leadership, Settings settings) {
        this.explainers = explainers;
        this.watches = watches;
        this.brake = brake;
        this.leadership = leadership;
        this.settings = settings;
    }

    /** Up to a second old, so that many open pages cost no more than one. */
    List<NodeSummary> nodes(ClusterSnapshot cluster) {
        return recent.asMap().computeIfAbsent("nodes", key -> {
            Map<String, NodeFindings> findings = Maps.toMap(cluster.nodes().keySet(), name -> new NodeFindings());
            explainers.all().forEach(explainer -> explainer.summarize(cluster, findings));
            return cluster.nodes().values().stream()
                    .map(node -> requireNonNull(findings.get(node.name())).summary(cluster, node))
                    .toList();
        });
    }

    Overview of(ClusterSnapshot cluster) {
        List<NodeSummary> nodes = nodes(cluster);
        List<String> warnings = new ArrayList<>(watches.problems());
        watches.shownMetrics(cluster)
                .filter(metric -> !nodes.isEmpty()
                        && metric.phase() != Metric.Phase.LOADING
                        && metric.freshCount(cluster.now()) == 0)
                .forEach(metric -> warnings.add(
                        "No node has a fresh reading of " + metric.name() + ": " + metric.whyMissing(cluster.now())));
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
                settings.needed(Service.BRAKE) ? brake.reasons() : List.of(),
                warnings,
                firstFew(notes(cluster, Overviews::pending)),
                firstFew(explainers.all().stream()
                        .flatMap(explainer -> notes(cluster, pod -> explainer.draining(cluster, pod)))));
    }

    private String mode() {
        if (!settings.writes()) {
            return settings.stateless() ? "stateless" : "dry-run";
        }
        return leadership.leading() ? "leader" : "follower";
    }

    private static Optional<String> pending(PodInfo pod) {
        return pod.nodeName().isEmpty() && !pod.whyUnscheduled().isEmpty()
                ? Optional.of(pod.whyUnscheduled())
                : Optional.empty();
    }

    private static Stream<Overview.PodNote> notes(ClusterSnapshot cluster, Function<PodInfo, Optional<String>> note) {
        return cluster.pods().values().stream()
                .mapMulti((pod, found) -> note.apply(pod)
                        .ifPresent(text -> found.accept(new Overview.PodNote(pod.namespace(), pod.name(), text))));
    }

    private static Overview.Pods firstFew(Stream<Overview.PodNote> notes) {
        List<Overview.PodNote> all = notes.toList();
        Comparator<Overview.PodNote> byName =
                Comparator.comparing(Overview.PodNote::namespace).thenComparing(Overview.PodNote::name);
        return new Overview.Pods(all.size(), all.stream().collect(Comparators.least(PODS_LISTED, byName)));
    }
}
