package dev.plimsoll.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.console.WhatIf.NodeEffect;
import dev.plimsoll.console.WhatIf.Resize;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.feature.overcommit.Overcommit;
import dev.plimsoll.feature.overcommit.OvercommitFeature;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.feature.placement.PlacementFeature;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Controllers;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.Plan;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs an object that is not stored through its feature's own decision. Nothing is written. */
@ApplicationScoped
class WhatIfs {
    private static final int GROUPS_SHOWN = 10;

    private final Fleet fleet;
    private final ClusterState cluster;
    private final Placement placement;
    private final Overcommit overcommit;
    private final OnDemand onDemand;
    private final Controllers controllers;
    private final Settings settings;

    WhatIfs(
            Fleet fleet,
            ClusterState cluster,
            Placement placement,
            Overcommit overcommit,
            OnDemand onDemand,
            Controllers controllers,
            Settings settings) {
        this.fleet = fleet;
        this.cluster = cluster;
        this.placement = placement;
        this.overcommit = overcommit;
        this.onDemand = onDemand;
        this.controllers = controllers;
        this.settings = settings;
    }

    WhatIf of(List<Manifest> manifests) {
        if (manifests.size() != 1) {
            throw new BadInputException("send one TASPolicy or NodeOvercommitConfig; the body holds "
                    + Amounts.count(manifests.size(), "object"));
        }
        Manifest manifest = manifests.get(0);
        boolean policy = is(manifest, TasPolicy.TYPE);
        if (!policy && !is(manifest, NodeOvercommitConfig.TYPE)) {
            throw manifest.invalid("a what-if takes a TASPolicy of " + TasPolicy.TYPE.apiVersion()
                    + " or a NodeOvercommitConfig of " + NodeOvercommitConfig.TYPE.apiVersion());
        }
        if (!(policy ? fleet.places() : settings.enabled(OvercommitFeature.NAME))) {
            throw new Refusal(
                    409,
                    "this Plimsoll runs without " + (policy ? PlacementFeature.NAME : OvercommitFeature.NAME)
                            + " (--features)");
        }
        onDemand.requireCluster();
        if (!controllers.waitingFor().isEmpty()) {
            throw new Refusal(
                    503,
                    "still waiting for " + Names.few(controllers.waitingFor().values()));
        }
        return policy ? ofPolicy(manifest) : ofConfig(manifest);
    }

    private static boolean is(Manifest manifest, ResourceType type) {
        return manifest.kind().equals(type.kind()) && manifest.apiVersion().equals(type.apiVersion());
    }

    private WhatIf ofPolicy(Manifest manifest) {
        ObjectNode object = manifest.object().deepCopy();
        if (manifest.namespace().isEmpty()) {
            object.withObject("/metadata").put("namespace", "default");
        }
        PlacementPolicy policy = placement.read(object);
        onDemand.fetch(policy.metrics());
        Placement.Preview preview = placement.preview(policy);
        List<NodeEffect> filtered = preview.verdicts().readings().nodes().names().stream()
                .flatMap(node ->
                        Stream.ofNullable(preview.verdicts().rejection(node)).map(why -> new NodeEffect(node, why)))
                .toList();
        // What is due anyway, as under --dry-run, is not this policy's doing.
        Set<NodeEffect> due = Set.copyOf(effects(placement.due()));
        List<NodeEffect> marked = effects(preview.plan()).stream()
                .filter(effect -> !due.contains(effect))
                .toList();

        List<String> summary = new ArrayList<>();
        summary.addAll(grouped(filtered, "filters no node", (nodes, why) -> "filters out " + nodes + " (" + why + ")"));
        summary.addAll(grouped(marked, "changes no label or taint", (nodes, change) -> "on " + nodes + ": " + change));
        preview.status()
                .missingMetrics()
                .forEach(missing -> summary.add("has no fresh reading of " + missing.name() + " for "
                        + Amounts.count(missing.count(), "node") + " (" + missing.reason() + ")"));
        policy.problems().forEach(problem -> summary.add("is partly skipped: " + problem));
        return new WhatIf(
                manifest.kind(), policy.id().toString(), summary, policy.problems(), filtered, marked, List.of());
    }

    private static List<NodeEffect> effects(Plan plan) {
        return plan.steps().stream()
                .map(step -> new NodeEffect(step.target().name(), step.reason()))
                .toList();
    }

    private WhatIf ofConfig(Manifest manifest) {
        Overcommit.Preview preview = overcommit.preview(manifest.object());
        List<Resize> resized = preview.nodes().stream()
                .flatMap(change -> cluster.nodes().get(change.node()).stream()
                        .map(node -> new Resize(
                                node.name(),
                                node.advertised(),
                                change.after().advertised(),
                                change.after().describe())))
                .filter(resize -> !resize.before().equals(resize.after()))
                .toList();
        List<String> summary = new ArrayList<>();
        preview.problems().forEach(problem -> summary.add("would be refused: " + problem));
        if (preview.problems().isEmpty()) {
            summary.add("selects " + Amounts.count(preview.selected().size(), "node")
                    + (preview.supersededBy() == null ? "" : ", but its pool follows " + preview.supersededBy()));
            summary.addAll(grouped(
                    resized.stream()
                            .map(resize -> new NodeEffect(
                                    resize.node(),
                                    "from " + Amounts.size(resize.before()) + " to " + Amounts.size(resize.after())))
                            .toList(),
                    "resizes no node",
                    (nodes, sizes) -> "resizes " + nodes + " " + sizes));
            summary.addAll(grouped(
                    preview.nodes().stream()
                            .flatMap(change -> restraints(change.after()))
                            .toList(),
                    null,
                    (nodes, why) -> "on " + nodes + ": " + why));
            preview.pools().forEach((pool, totals) -> {
                if (!totals.nodesOverTarget().isEmpty() || totals.extraNodes() > 0) {
                    summary.add("in pool " + pool + ", " + totals.describe());
                }
            });
        }
        return new WhatIf(manifest.kind(), manifest.name(), summary, preview.problems(), List.of(), List.of(), resized);
    }

    /** Why a node would not simply get the ratio that is written in the config. */
    private static Stream<NodeEffect> restraints(NodeDecision decision) {
        return Stream.of(decision.cpu(), decision.memory())
                .filter(resource -> resource.sizing().overTarget()
                        || (resource.limit() != RatioLimit.CONFIGURED && resource.limit() != RatioLimit.NO_CONFIG))
                .map(resource -> new NodeEffect(decision.node(), resource.describe()));
    }

    /** A sentence for each distinct effect, short whatever the cluster's size. */
    private static List<String> grouped(
            List<NodeEffect> effects, @Nullable String none, BinaryOperator<String> sentence) {
        if (effects.isEmpty()) {
            return Stream.ofNullable(none).toList();
        }
        Map<String, List<String>> nodes = effects.stream()
                .collect(Collectors.groupingBy(
                        NodeEffect::effect,
                        LinkedHashMap::new,
                        Collectors.mapping(NodeEffect::node, Collectors.toList())));
        List<String> sentences = new ArrayList<>();
        nodes.entrySet().stream()
                .limit(GROUPS_SHOWN)
                .forEach(group -> sentences.add(sentence.apply(Names.few(group.getValue()), group.getKey())));
        if (nodes.size() > GROUPS_SHOWN) {
            sentences.add("and so on, for " + Amounts.count(effects.size(), "node") + " in all");
        }
        return sentences;
    }
}
