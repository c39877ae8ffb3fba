package dev.plimsoll.feature.overcommit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.PoolMember;
import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.decide.overcommit.load.LoadHistory;
import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.telemetry.Telemetry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The watches and the history that decisions are made from, on every replica. */
@ApplicationScoped
class Caches {
    static final Size UNKNOWN_NEED = new Size(Long.MAX_VALUE, Long.MAX_VALUE);

    private record Opened(Watch<Config> configs, Watch<AgentReport> agents) {}

    private record Subject(String nodeUid, ResourceName resource) {}

    private final ClusterState cluster;
    private final Watches watches;
    private final OvercommitMatcher matcher;
    private final Telemetry telemetry;
    private final OvercommitOptions options;
    private final Clock clock;
    private final RatioTiming pace;
    private final DaemonSetRoom daemonSets;
    private final LastRecords records = new LastRecords();
    private final CpuManagers cpuManagers = new CpuManagers();
    private volatile Optional<Size> smallestNode = Optional.empty();
    private volatile Map<Subject, LoadHistory> histories = Map.of();
    private volatile @Nullable Opened opened;

    Caches(
            ClusterState cluster,
            Watches watches,
            OvercommitMatcher matcher,
            Telemetry telemetry,
            OvercommitOptions options,
            Settings settings,
            Clock clock) {
        this.cluster = cluster;
        this.watches = watches;
        this.matcher = matcher;
        this.telemetry = telemetry;
        this.options = options;
        this.clock = clock;
        pace = options.pace(settings);
        daemonSets = new DaemonSetRoom(options.daemonSetGrace());
    }

    void open(Runnable wake) {
        Watch<Config> configs = watches.watch(NodeOvercommitConfig.TYPE, Watches.Scope.ALL, this::parse)
                .listen((before, after) -> {
                    if (after != null) {
                        matcher.matchConfig(after);
                    } else if (before != null) {
                        matcher.forgetConfig(before.name());
                    }
                });
        cluster.nodes().start().onStateChange(wake).listen((before, after) -> {
            if (after != null) {
                matcher.matchNode(after);
            } else if (before != null) {
                matcher.forgetNode(before.name());
                cpuManagers.forget(before.name());
            }
            records.changed(before, after);
            if ((inPlay(before) || inPlay(after)) && !decidedAlike(before, after)) {
                wake.run();
            }
        });
        cluster.pods().start().onStateChange(wake).listen((before, after) -> {
            cpuManagers.podChanged(after);
            daemonSets.changed(before, after, clock.instant());
            if (before != null
                    && cluster.nodes()
                            .get(before.nodeName())
                            .filter(node -> NodeTaint.OVER_TARGET.isOn(node))
                            .isPresent()) {
                wake.run();
            }
        });
        Watch<AgentReport> agents = watches.watch(AgentReport.TYPE, Watches.Scope.ALL, AgentReport::of);
        opened = new Opened(configs, agents);
        configs.onChange(wake);
        agents.onChange(wake);
    }

    private static boolean inPlay(@Nullable NodeInfo node) {
        return node != null
                && (node.labels().containsKey(SizeRecord.POOL)
                        || SizeRecord.byPlimsoll(node)
                        || NodeTaint.OVER_TARGET.isOn(node));
    }

    /** Most writes to a node are heartbeats, images and other operators' marks. */
    private static boolean decidedAlike(@Nullable NodeInfo before, @Nullable NodeInfo after) {
        return before != null
                && after != null
                && before.uid().equals(after.uid())
                && before.ready() == after.ready()
                && before.unschedulable() == after.unschedulable()
                && NodeTaint.OVER_TARGET.isOn(before) == NodeTaint.OVER_TARGET.isOn(after)
                && before.capacity().equals(after.capacity())
                && before.allocatable().equals(after.allocatable())
                && SizeRecord.poolOf(before).equals(SizeRecord.poolOf(after))
                && before.labels().containsKey(SizeRecord.MANAGED)
                        == after.labels().containsKey(SizeRecord.MANAGED)
                && SizeRecord.annotations(before).equals(SizeRecord.annotations(after));
    }

    Config parse(JsonNode object) {
        return Config.of(object, options.maxRatio());
    }

    Optional<String> waitingFor() {
        Opened now = opened;
        if (now == null || !now.configs.loaded()) {
            return Optional.of("NodeOvercommitConfigs");
        }
        if (now.agents.state() == Watch.State.LOADING) {
            return Optional.of("CustomNodeResources");
        }
        return cluster.nodes().loaded() && cluster.pods().loaded() ? Optional.empty() : Optional.of("nodes and pods");
    }

    /** Whether what is absent from the caches is absent from the cluster. */
    boolean current() {
        return waitingFor().isEmpty()
                && requireNonNull(opened).configs.current()
                && cluster.nodes().current();
    }

    boolean configsServed() {
        Opened now = opened;
        return now != null && now.configs.state() == Watch.State.SYNCED;
    }

    Collection<Config> configs() {
        Opened now = opened;
        return now == null ? List.of() : now.configs.values();
    }

    /** Whether any node is inflated, or may be at any moment. */
    boolean inUse() {
        return configs().stream()
                        .anyMatch(config -> config.valid() && !config.pool().isEmpty())
                || cluster.nodes().values().stream().anyMatch(SizeRecord::byPlimsoll);
    }

    Webhook.Need webhooksNeeded() {
        if (!current()) {
            return Webhook.Need.UNKNOWN;
        }
        return inUse() ? Webhook.Need.YES : Webhook.Need.NO;
    }

    /** Whether the node is inflated, or may be at any moment. */
    boolean overcommits(NodeInfo node) {
        return SizeRecord.byPlimsoll(node)
                || matcher.winnerOf(SizeRecord.poolOf(node)).isPresent();
    }

    /** No such node has less of either resource. Rounded down to powers of two, so that it rarely changes. */
    Optional<Size> smallestNode() {
        return smallestNode;
    }

    CpuManagers cpuManagers() {
        return cpuManagers;
    }

    /** While the pods are not known for sure, a node needs all that it has advertised. */
    Size needed(String node, Instant now) {
        if (opened == null || !cluster.pods().current()) {
            return UNKNOWN_NEED;
        }
        // The room is read on both sides, as a pod that is bound or leaves meanwhile moves from one sum to the other.
        Size real = cluster.nodes().get(node).map(NodeInfo::real).orElse(Size.ZERO);
        Size before = daemonSets.on(node, real, now);
        Size requested = cluster.snapshot().requestedOn(node);
        Size after = daemonSets.on(node, real, now);
        return requested.plus(after.fitsIn(before) ? before : after);
    }

    PoolMember member(NodeInfo node, @Nullable NodeDecision decision, Instant now) {
        Size requested = Size.ZERO;
        Size ofDaemonSets = Size.ZERO;
        for (PodInfo pod : cluster.snapshot().podsOn(node.name())) {
            requested = requested.plus(pod.requests());
            ofDaemonSets = pod.ownedBy("DaemonSet") ? ofDaemonSets.plus(pod.requests()) : ofDaemonSets;
        }
        boolean busy = decision != null
                && Stream.of(ResourceName.values())
                        .filter(resource -> decision.of(resource).sizing().overTarget())
                        .flatMap(resource -> reading(node, resource, now).stream())
                        .anyMatch(reading -> reading.approximate() > DynamicRatio.DEFAULT_TARGET_LOAD);
        return new PoolMember(node, decision, requested, ofDaemonSets, busy);
    }

    /** Where the agent has counted fewer exclusive CPUs than the node's pods have, or is absent, Plimsoll counts them. */
    AgentReport agent(NodeInfo node, Instant now) {
        AgentReport report = reportedByAgent(node, now);
        if (cpuManagers.of(node) != CpuManagers.Policy.STATIC) {
            return report;
        }
        long exclusive = CpuManagers.exclusiveMillis(cluster.snapshot().podsOn(node.name()));
        return new AgentReport(report.caps(), Math.max(report.guaranteedMillis(), exclusive), report.writtenAt());
    }

    private AgentReport reportedByAgent(NodeInfo node, Instant now) {
        Watch<AgentReport> agents = requireNonNull(opened).agents;
        if (!agents.loaded()) {
            return AgentReport.recordedOn(node, now);
        }
        return agents.get(node.name())
                .orElse(AgentReport.NONE)
                .unexpired(
                        node,
                        now.minus(pace.staleAfter()),
                        resource -> reading(node, resource, now)
                                .filter(reading -> reading.approximate() >= resource.katalystTargetLoad())
                                .isPresent());
    }

    /** A node whose ratio does not follow load has no history, so a preview goes by its latest reading. */
    LoadHistory history(NodeInfo node, ResourceName resource, Instant now) {
        LoadHistory known = histories.get(new Subject(node.uid(), resource));
        return known != null ? known : withLatest(LoadHistory.empty(resource, now), node, now);
    }

    /** Asks for the metrics that are needed, and adds the latest readings to the history. Nodes that wait to step down need both. */
    void observe(boolean nodesWait, Instant now) {
        Set<String> metrics = new HashSet<>();
        if (nodesWait) {
            Stream.of(ResourceName.values()).map(ResourceName::metric).forEach(metrics::add);
        }
        Map<Subject, LoadHistory> next = new HashMap<>();
        for (NodeInfo node : cluster.nodes().values()) {
            matcher.winnerOf(SizeRecord.poolOf(node)).ifPresent(config -> {
                for (ResourceName resource : ResourceName.values()) {
                    boolean follows = config.dynamic().containsKey(resource);
                    if (follows) {
                        next.put(
                                new Subject(node.uid(), resource), withLatest(history(node, resource, now), node, now));
                    }
                    if (follows
                            || node.annotations()
                                    .containsKey(RatioAnnotations.of(resource).realtime())) {
                        metrics.add(resource.metric());
                    }
                }
            });
        }
        histories = next;
        observeMachines(now);
        telemetry.want(OvercommitController.NAME, metrics);
        daemonSets.forgetExpired(now);
    }

    private void observeMachines(Instant now) {
        List<NodeInfo> nodes =
                cluster.nodes().values().stream().filter(this::overcommits).toList();
        cpuManagers.observe(nodes, node -> reportedByAgent(node, now).guaranteedMillis() > 0);
        smallestNode = nodes.stream()
                .map(NodeInfo::real)
                .filter(real -> real.cpuMillis() > 0 && real.memoryBytes() > 0)
                .map(real -> new Size(Long.highestOneBit(real.cpuMillis()), Long.highestOneBit(real.memoryBytes())))
                .reduce(Caches::least);
    }

    private static Size least(Size one, Size other) {
        return new Size(Math.min(one.cpuMillis(), other.cpuMillis()), Math.min(one.memoryBytes(), other.memoryBytes()));
    }

    private LoadHistory withLatest(LoadHistory history, NodeInfo node, Instant now) {
        ResourceName resource = history.resource();
        long real = Math.max(1, resource.of(node.real()));
        return reading(node, resource, now)
                .filter(history::isNews)
                .map(reading -> history.with(
                        reading,
                        (double) resource.of(cluster.snapshot().requestedOn(node.name())) / real,
                        SizeRecord.ratio(node, resource),
                        pace))
                .orElse(history);
    }

    private Optional<Reading> reading(NodeInfo node, ResourceName resource, Instant now) {
        return cluster.snapshot().metric(resource.metric()).fresh(node.name(), now);
    }

    /** Whether a metric that a config needs has not had its first refresh. */
    boolean awaitsReadings(Config config) {
        return config.dynamic().keySet().stream()
                .anyMatch(
                        resource -> cluster.snapshot().metric(resource.metric()).phase() == Metric.Phase.LOADING);
    }

    Optional<Map<String, String>> wipedFrom(NodeInfo node) {
        return records.wipedFrom(node);
    }

    RatioTiming pace() {
        return pace;
    }
}
