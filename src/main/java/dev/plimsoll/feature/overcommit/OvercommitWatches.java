package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Iterables;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.overcommit.AgentReport;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches the configs and Katalyst's reports, keeps the matcher current, and wakes a pass when a change calls for one. */
@ApplicationScoped
class OvercommitWatches {
    private final ClusterState cluster;
    private final OvercommitMatcher matcher;
    private final Watch<PoolConfig> configs;
    private final Watch<AgentReport> agents;

    OvercommitWatches(ClusterState cluster, Watches watches, OvercommitMatcher matcher, OvercommitOptions options) {
        this.cluster = cluster;
        this.matcher = matcher;
        configs = watches.prepare(
                NodeOvercommitConfig.TYPE, Watches.Scope.ALL, object -> PoolConfig.of(object, options.maxRatio()));
        agents = watches.prepare(AgentReport.TYPE, Watches.Scope.ALL, AgentReport::of);
    }

    void start(Runnable wake) {
        configs.listen((before, after) -> {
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
            }
            if ((relevant(before) || relevant(after)) && !decidedAlike(before, after)) {
                wake.run();
            }
        });
        cluster.pods().start().onStateChange(wake).listen((before, after) -> {
            // A StatefulSet replaces a rejected pod at once, so the next periodic pass would miss it.
            if ((after != null && after.shape().rejectedByCpuManager())
                    || (before != null
                            && cluster.nodes()
                                    .get(before.nodeName())
                                    .filter(NodeTaint.OVER_TARGET::isOn)
                                    .isPresent())) {
                wake.run();
            }
        });
        configs.onChange(wake).start();
        agents.onChange(wake).start();
    }

    private static boolean relevant(@Nullable NodeInfo node) {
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

    Optional<String> waitingFor() {
        if (!configs.loaded()) {
            return Optional.of("NodeOvercommitConfigs");
        }
        if (agents.state() == Watch.State.LOADING) {
            return Optional.of("CustomNodeResources");
        }
        return cluster.nodes().loaded() && cluster.pods().loaded() ? Optional.empty() : Optional.of("nodes and pods");
    }

    /** Whether a config or node that is absent here is absent from the cluster. */
    boolean current() {
        return waitingFor().isEmpty() && configs.current() && cluster.nodes().current();
    }

    Watch<PoolConfig> configs() {
        return configs;
    }

    /** Null if they cannot be read. */
    @Nullable
    Map<String, AgentReport> agents() {
        return agents.loaded() ? agents.records() : null;
    }

    /** Whether any node is inflated, or may be at any moment. */
    boolean inUse() {
        return !matcher.winners().isEmpty()
                || Iterables.any(cluster.snapshot().nodes().values(), SizeRecord::byPlimsoll);
    }

    Webhook.Need webhooksNeeded() {
        if (!current()) {
            return Webhook.Need.UNKNOWN;
        }
        return inUse() ? Webhook.Need.YES : Webhook.Need.NO;
    }

    /** Whether the node is inflated, or may be at any moment. */
    boolean overcommits(NodeInfo node) {
        return SizeRecord.byPlimsoll(node) || matcher.winners().containsKey(SizeRecord.poolOf(node));
    }
}
