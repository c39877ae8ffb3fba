package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Iterables;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.admission.Reachability;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.overcommit.OvercommitConfig;
import dev.plimsoll.decide.overcommit.OvercommitState;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.feature.overcommit.outage.OutageProtection;
import dev.plimsoll.feature.overcommit.outage.PolicyProbe;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.StatusWriter;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes each config's status, as far as the installed CRD has room for it, and its warnings as Events. */
@ApplicationScoped
class ConfigStatuses {
    private final OvercommitWatches watches;
    private final OvercommitMatcher matcher;
    private final Admission admission;
    private final OutageProtection protection;
    private final StatusWriter writer;
    private final DecisionStream decisions;
    private final Watch<Boolean> crdHasRoom;

    /** Cluster Autoscaler marks no node as its own, but keeps this ConfigMap while it runs. */
    private final Watch<Boolean> clusterAutoscaler;

    ConfigStatuses(
            OvercommitWatches watches,
            OvercommitMatcher matcher,
            Admission admission,
            OutageProtection protection,
            Watches others,
            StatusWriter writer,
            DecisionStream decisions) {
        this.watches = watches;
        this.matcher = matcher;
        this.admission = admission;
        this.protection = protection;
        this.writer = writer;
        this.decisions = decisions;
        crdHasRoom = others.prepare(
                ResourceType.CRD,
                Watches.Scope.only(ResourceType.CRD.named(NodeOvercommitConfig.TYPE.qualifiedPlural())),
                crd -> crd.at("/spec/versions/0/schema/openAPIV3Schema/properties/status/properties")
                        .has("conditions"));
        ObjectRef status = ResourceType.CONFIG_MAP.named("kube-system", "cluster-autoscaler-status");
        clusterAutoscaler = others.prepare(status.type(), Watches.Scope.only(status), present -> true);
    }

    void start(Runnable wake) {
        crdHasRoom.onChange(wake).start();
        clusterAutoscaler.onChange(wake).start();
    }

    void report(OvercommitState state, ClusterSnapshot cluster) {
        if (crdHasRoom.state() == Watch.State.LOADING || clusterAutoscaler.state() == Watch.State.LOADING) {
            return;
        }
        boolean room = !crdHasRoom.values().contains(false);
        Reachability path = admission.reachability(NodeWebhook.NAME);
        List<StatusUpdate> updates = new ArrayList<>();
        for (PoolConfig config : watches.configs().values()) {
            Parsed<OvercommitConfig> parsed = config.parsed();
            List<NodeInfo> selected = matcher.selectedBy(config.name()).stream()
                    .flatMap(node -> cluster.node(node).stream())
                    .toList();
            if (parsed.spec()
                    .filter(spec -> starting(spec, selected, path, cluster))
                    .isPresent()) {
                continue;
            }
            ConfigReport report = new ConfigReport(
                    config,
                    Optional.ofNullable(matcher.winners().get(config.pool())).map(OvercommitConfig::name),
                    selected,
                    state,
                    path,
                    protection.proof(),
                    !clusterAutoscaler.values().isEmpty());
            updates.add(parsed.withStatus(room ? report.status(cluster.now()) : report.upstreamStatus()));
            report.warnings().forEach(warning -> decisions.holds(OvercommitFeature.NAME, warning));
        }
        writer.writeAll(OvercommitFeature.NAME, updates);
    }

    /** Just after a start these are not known yet, and saying so would be a write that the next pass undoes. */
    private boolean starting(
            OvercommitConfig config, List<NodeInfo> selected, Reachability path, ClusterSnapshot cluster) {
        boolean awaitsProof = path.reachable()
                && protection.proof().state() == OutageProtection.State.PENDING
                && Iterables.any(selected, PolicyProbe::possibleOn);
        boolean awaitsReadings = !selected.isEmpty()
                && matcher.configOf(selected.get(0).name()).equals(Optional.of(config.name()))
                && Iterables.any(
                        config.dynamic().keySet(),
                        resource -> cluster.metric(resource.metric()).phase() == Metric.Phase.LOADING);
        return path.state() == Reachability.State.PENDING || awaitsProof || awaitsReadings;
    }
}
