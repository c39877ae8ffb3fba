package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import dev.plimsoll.admission.Reachability;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.OvercommitState;
import dev.plimsoll.decide.overcommit.OversizedPod;
import dev.plimsoll.decide.overcommit.ResourceDecision;
import dev.plimsoll.decide.overcommit.StepDown;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.feature.overcommit.outage.OutageProtection;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What there is to say of one config. It holds no reading, so that a steady cluster needs no status write.
 *
 * @param winner the config that its pool follows
 */
record ConfigReport(
        PoolConfig config,
        Optional<String> winner,
        List<NodeInfo> selected,
        OvercommitState state,
        Reachability path,
        OutageProtection.Proof protection,
        boolean clusterAutoscalerRuns) {
    /** A condition, and whether it should draw attention. */
    private record Finding(String type, boolean status, String reason, String message, boolean warning) {}

    NodeOvercommitConfig.Status status(Instant now) {
        List<NodeDecision> own = selected.stream()
                .map(node -> state.decisions().get(node.name()))
                .filter(decision -> decision != null && config.name().equals(decision.config()))
                .toList();
        StepDown stepDown = state.stepDown(config.pool());
        List<String> overTarget = own.isEmpty() ? List.of() : stepDown.totals().nodesOverTarget();
        Conditions conditions = new Conditions(config.parsed().object(), now);
        Finding ready = ready();
        conditions
                .add(ready.type, ready.status, ready.reason, ready.message)
                .add("WebhookReachable", path.reachable(), path.reason(), path.message())
                .add("OutageProtected", protection.proven(), protection.reason(), protection.message());
        if (overTarget.isEmpty()) {
            conditions.add("OverTarget", false, "AtTarget", "no node is held above its target");
        } else {
            String message =
                    "held above the target until pods leave: " + Names.few(overTarget) + "; " + stepDown.describe();
            conditions.add("OverTarget", true, "HeldByPods", message);
        }
        Stream.of(podsFit(), autoscaled())
                .forEach(finding -> conditions.add(finding.type, finding.status, finding.reason, finding.message));
        return new NodeOvercommitConfig.Status(
                unlessEmpty(names()),
                config.parsed().generation(),
                own.size(),
                rival().orElse(null),
                rival().isPresent() ? unlessEmpty(names()) : null,
                unlessEmpty(overTarget),
                overTarget.size(),
                own.isEmpty() ? 0 : stepDown.totals().extraNodes(),
                inForce(own, ResourceName.CPU),
                inForce(own, ResourceName.MEMORY),
                conditions.list());
    }

    /** All that Katalyst's own CRD can store. */
    Map<String, List<String>> upstreamStatus() {
        return selected.isEmpty() ? Map.of() : Map.of("matchedNodeList", names());
    }

    Stream<Reason> warnings() {
        return Stream.of(ready(), autoscaled())
                .filter(Finding::warning)
                .map(finding -> new Reason(
                        config.parsed().ref(), config.parsed().uid(), true, finding.reason, finding.message));
    }

    private Finding ready() {
        if (config.parsed().spec().isEmpty()) {
            return notReady("InvalidSpec", config.parsed().problem(), true);
        }
        if (rival().isPresent()) {
            String rule = "the newest config wins, and of two from the same second, the first by name";
            return notReady("Superseded", "its pool follows " + rival().get() + ": " + rule, true);
        }
        if (selected.isEmpty()) {
            String why = config.pool().isEmpty()
                    ? "spec.nodeOvercommitSelectorVal is empty, which selects nothing"
                    : "no node has the label " + SizeRecord.POOL + "=" + config.pool();
            return notReady("NoNodes", why, false);
        }
        if (!path.reachable()) {
            // The webhook is off for a moment after the first config arrives, which is nothing to warn of.
            boolean warning = path.state() != Reachability.State.OFF;
            return notReady(path.reason(), "no node is inflated until the webhook works: " + path.message(), warning);
        }
        if (!protection.proven()) {
            boolean warning = protection.state() == OutageProtection.State.MISSING;
            return notReady(protection.reason(), "no node is inflated further: " + protection.message(), warning);
        }
        return new Finding("Ready", true, "InForce", "its nodes follow it", false);
    }

    private static Finding notReady(String reason, String message, boolean warning) {
        return new Finding("Ready", false, reason, message, warning);
    }

    private Finding podsFit() {
        List<OversizedPod> oversized = state.oversizedPods().getOrDefault(config.pool(), List.of());
        if (selected.isEmpty() || oversized.isEmpty()) {
            return new Finding("PodsFit", true, "PodsFit", "every pod fits its node's real size", false);
        }
        List<String> pods =
                oversized.stream().map(found -> found.pod().ref().key()).toList();
        String message = "too large for their machine: " + Names.few(pods) + ". As for " + pods.get(0) + ", ";
        return new Finding(
                "PodsFit",
                false,
                oversized.get(0).reason(),
                message + oversized.get(0).message(),
                false);
    }

    /** Both known autoscalers misjudge inflated nodes. */
    private Finding autoscaled() {
        if (Iterables.any(selected, ConfigReport::markedByKarpenter)) {
            String message =
                    "Karpenter manages nodes of this pool; it sizes new nodes by their real size, so it launches too much";
            return new Finding("Autoscaled", true, "Karpenter", message, true);
        }
        if (Iterables.any(selected, node -> clusterAutoscalerRuns || markedByClusterAutoscaler(node))) {
            String message =
                    "Cluster Autoscaler runs here; if it manages this pool, it takes inflated nodes for underused and may remove busy ones";
            return new Finding("Autoscaled", true, "ClusterAutoscaler", message, true);
        }
        return new Finding("Autoscaled", false, "NoAutoscalerSeen", "no sign of an autoscaler", false);
    }

    private static boolean markedByKarpenter(NodeInfo node) {
        return node.labels().containsKey("karpenter.sh/nodepool")
                || node.labels().containsKey("karpenter.sh/provisioner-name");
    }

    private static boolean markedByClusterAutoscaler(NodeInfo node) {
        return node.hasTaint("ToBeDeletedByClusterAutoscaler")
                || node.hasTaint("DeletionCandidateOfClusterAutoscaler")
                || Iterables.any(
                        node.annotations().keySet(), key -> key.startsWith("cluster-autoscaler.kubernetes.io/"));
    }

    private Optional<String> rival() {
        return winner.filter(name -> !name.equals(config.name()));
    }

    private List<String> names() {
        return Lists.transform(selected, NodeInfo::name);
    }

    private static NodeOvercommitConfig.@Nullable InForce inForce(List<NodeDecision> own, ResourceName resource) {
        NavigableSet<BigDecimal> ratios = new TreeSet<>();
        Map<String, Integer> limits = new TreeMap<>();
        long gained = 0;
        for (NodeDecision decision : own) {
            ResourceDecision decided = decision.of(resource);
            ratios.add(decided.ratio());
            limits.merge(decided.limit().toString(), 1, Integer::sum);
            gained = LongMath.saturatedAdd(gained, decided.sizing().gained());
        }
        if (ratios.isEmpty()) {
            return null;
        }
        String range = Ratios.format(ratios.first()) + (ratios.size() == 1 ? "" : "-" + Ratios.format(ratios.last()));
        return new NodeOvercommitConfig.InForce(
                range, limits, resource == ResourceName.CPU ? resource.format(gained, "") : (gained >> 20) + "Mi");
    }

    private static @Nullable List<String> unlessEmpty(List<String> names) {
        return names.isEmpty() ? null : names;
    }
}
