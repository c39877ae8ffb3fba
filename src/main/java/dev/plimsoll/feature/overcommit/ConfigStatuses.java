package dev.plimsoll.feature.overcommit;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.admission.PathProof;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Writes each config's status, as far as the installed CRD has room for it, and its warnings as Events. */
@ApplicationScoped
class ConfigStatuses {
    /** Tenants decide how many such pods there are. */
    private static final int MOST_MISFIT_EVENTS = 100;

    private final Caches caches;
    private final ClusterState cluster;
    private final OvercommitMatcher matcher;
    private final Admission admission;
    private final OutageProtection protection;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final Supplier<Watch<Boolean>> crdHasRoom;
    private final Supplier<Watch<Boolean>> clusterAutoscaler;

    ConfigStatuses(
            Caches caches,
            ClusterState cluster,
            OvercommitMatcher matcher,
            Admission admission,
            OutageProtection protection,
            Watches watches,
            Writer writer,
            DecisionStream decisionStream) {
        this.caches = caches;
        this.cluster = cluster;
        this.matcher = matcher;
        this.admission = admission;
        this.protection = protection;
        this.writer = writer;
        this.decisionStream = decisionStream;
        crdHasRoom = Suppliers.memoize(() -> watches.watch(
                ResourceType.CRD,
                Watches.Scope.only(ResourceType.CRD.named(NodeOvercommitConfig.TYPE.qualifiedPlural())),
                crd -> crd.at("/spec/versions/0/schema/openAPIV3Schema/properties/status/properties")
                        .has("conditions")));
        clusterAutoscaler = Suppliers.memoize(
                () -> watches.watch(ResourceType.CONFIG_MAP, Watches.Scope.only(Autoscalers.STATUS), present -> true));
    }

    void open(Runnable wake) {
        crdHasRoom.get().onChange(wake);
        clusterAutoscaler.get().onChange(wake);
    }

    void report(List<NodeDecision> decisions, Map<String, StepDown> stepDowns, Instant now) {
        stepDowns.forEach(this::reportWithoutConfig);
        if (Stream.of(crdHasRoom, clusterAutoscaler)
                .anyMatch(watch -> watch.get().state() == Watch.State.LOADING)) {
            return;
        }
        Map<String, NodeDecision> byNode = Maps.uniqueIndex(decisions, NodeDecision::node);
        boolean room = !crdHasRoom.get().values().contains(false);
        PathProof path = admission.path(NodeWebhook.NAME);
        List<Plan> plans = new ArrayList<>();
        for (Config config : caches.configs()) {
            // Just after a start these are not known yet, and saying so would be a write that the next pass undoes.
            if (config.valid()
                    && (path.state() == PathProof.State.PENDING
                            || awaitsProof(config, path)
                            || awaitsReadings(config))) {
                continue;
            }
            ConfigReport report = reportOn(config, byNode, stepDowns, path);
            report.misfits().stream().limit(MOST_MISFIT_EVENTS).forEach(this::warn);
            plans.add(Plan.status(
                    NodeOvercommitConfig.TYPE, config.object(), room ? report.status(now) : report.upstreamStatus()));
            report.findings().stream()
                    .filter(finding -> finding.warning() && !finding.reason().equals(offReason(path)))
                    .forEach(finding -> decisionStream.holds(
                            OvercommitController.NAME,
                            new Reason(
                                    NodeOvercommitConfig.TYPE.named(config.name()),
                                    config.object().at("/metadata/uid").asText(),
                                    true,
                                    finding.reason(),
                                    finding.message())));
        }
        writer.ensureEach(OvercommitController.NAME, Plan.concat(plans));
    }

    private void warn(Misfit misfit) {
        PodInfo pod = misfit.pod();
        decisionStream.holds(
                OvercommitController.NAME, new Reason(pod.ref(), pod.uid(), true, misfit.reason(), misfit.message()));
    }

    /** A deleted config has no status, so the pool's totals go into an Event on its first held node. */
    private void reportWithoutConfig(String pool, StepDown stepDown) {
        if (matcher.winnerOf(pool).isPresent()) {
            return;
        }
        String subject = pool.isEmpty() ? "nodes that have left their pool" : "pool " + pool + ", which has no config";
        stepDown.totals().nodesOverTarget().stream()
                .limit(1)
                .flatMap(name -> cluster.nodes().get(name).stream())
                .forEach(node -> decisionStream.holds(
                        OvercommitController.NAME,
                        new Reason(
                                node.ref(),
                                node.uid(),
                                true,
                                "PoolSteppingDown",
                                subject + ": " + stepDown.describe())));
    }

    /** The webhook is off for a moment after the first config arrives, which is nothing to warn of. */
    private static String offReason(PathProof path) {
        return path.state() == PathProof.State.OFF ? path.reason() : "";
    }

    private boolean awaitsProof(Config config, PathProof path) {
        return path.proven()
                && protection.proof().state() == OutageProtection.State.PENDING
                && matcher.selectedBy(config.name()).stream()
                        .flatMap(node -> cluster.nodes().get(node).stream())
                        .anyMatch(PolicyProbe::possibleOn);
    }

    private boolean awaitsReadings(Config config) {
        return caches.awaitsReadings(config)
                && matcher.selectedBy(config.name()).stream()
                        .limit(1)
                        .anyMatch(node -> matcher.configOf(node).equals(Optional.of(config.name())));
    }

    private ConfigReport reportOn(
            Config config, Map<String, NodeDecision> byNode, Map<String, StepDown> stepDowns, PathProof path) {
        List<String> selected = matcher.selectedBy(config.name());
        return new ConfigReport(
                config,
                matcher.winnerOf(config.pool()).map(Config::name),
                selected,
                selected.stream().map(byNode::get).filter(Objects::nonNull).toList(),
                stepDowns.getOrDefault(config.pool(), StepDown.UNPLANNED),
                selected.stream()
                        .flatMap(node -> cluster.nodes().get(node).stream())
                        .filter(SizeRecord::inflated)
                        .flatMap(
                                node -> Misfit.among(
                                        cluster.snapshot().podsOn(node.name()),
                                        node,
                                        caches.cpuManagers().of(node))
                                        .stream())
                        .toList(),
                path,
                protection.proof(),
                Autoscalers.of(
                        selected.stream()
                                .flatMap(node -> cluster.nodes().get(node).stream())
                                .toList(),
                        !clusterAutoscaler.get().values().isEmpty()));
    }
}
