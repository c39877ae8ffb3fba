package dev.plimsoll.feature.overcommit;

import com.google.common.math.LongMath;
import dev.plimsoll.admission.PathProof;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.ResourceDecision;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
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
import org.jspecify.annotations.Nullable;

/**
 * What there is to say of one config. It holds no reading, so that a steady cluster needs no status write.
 *
 * @param winner the config that its pool follows
 * @param decisions of the selected nodes
 * @param stepDown of its pool
 * @param misfits on the selected nodes
 */
record ConfigReport(
        Config config,
        Optional<String> winner,
        List<String> selected,
        List<NodeDecision> decisions,
        StepDown stepDown,
        List<Misfit> misfits,
        PathProof path,
        OutageProtection.Proof protection,
        Optional<Autoscalers.Warning> autoscaler) {

    /** A condition, and whether it should draw attention. */
    record Finding(String type, boolean holds, String reason, String message, boolean warning) {}

    NodeOvercommitConfig.Status status(Instant now) {
        Conditions conditions = new Conditions(config.object(), now);
        findings().forEach(finding -> conditions.add(finding.type, finding.holds, finding.reason, finding.message));
        return new NodeOvercommitConfig.Status(
                unlessEmpty(selected),
                config.object().at("/metadata/generation").asLong(),
                own().size(),
                rival().orElse(null),
                rival().isPresent() ? unlessEmpty(selected) : null,
                unlessEmpty(held()),
                held().size(),
                own().isEmpty() ? 0 : stepDown.totals().extraNodes(),
                inForce(ResourceName.CPU),
                inForce(ResourceName.MEMORY),
                conditions.list());
    }

    /** All that Katalyst's own CRD can store. */
    Map<String, List<String>> upstreamStatus() {
        return selected.isEmpty() ? Map.of() : Map.of("matchedNodeList", selected);
    }

    List<Finding> findings() {
        List<String> held = held();
        return List.of(
                ready(),
                new Finding("WebhookReachable", path.proven(), path.reason(), path.message(), false),
                new Finding("OutageProtected", protection.proven(), protection.reason(), protection.message(), false),
                held.isEmpty()
                        ? new Finding("OverTarget", false, "AtTarget", "no node is held above its target", false)
                        : new Finding(
                                "OverTarget",
                                true,
                                "HeldByPods",
                                "held above the target until pods leave: " + Names.few(held) + "; "
                                        + stepDown.describe(),
                                false),
                podsFit(),
                autoscaler
                        .map(warning -> new Finding("Autoscaled", true, warning.reason(), warning.message(), true))
                        .orElseGet(() -> new Finding(
                                "Autoscaled", false, "NoAutoscalerSeen", "no sign of an autoscaler", false)));
    }

    private Finding ready() {
        if (!config.valid()) {
            return new Finding("Ready", false, "InvalidSpec", String.join("; ", config.problems()), true);
        }
        if (rival().isPresent()) {
            return new Finding(
                    "Ready",
                    false,
                    "Superseded",
                    "its pool follows " + rival().get()
                            + ": the newest config wins, and of two from the same second, the first by name",
                    true);
        }
        if (selected.isEmpty()) {
            return new Finding(
                    "Ready",
                    false,
                    "NoNodes",
                    config.pool().isEmpty()
                            ? "spec.nodeOvercommitSelectorVal is empty, which selects nothing"
                            : "no node has the label " + SizeRecord.POOL + "=" + config.pool(),
                    false);
        }
        if (!path.proven()) {
            return new Finding(
                    "Ready",
                    false,
                    path.reason(),
                    "no node is inflated until the webhook works: " + path.message(),
                    true);
        }
        if (!protection.proven()) {
            return new Finding(
                    "Ready",
                    false,
                    protection.reason(),
                    "no node is inflated further: " + protection.message(),
                    protection.state() == OutageProtection.State.MISSING);
        }
        return new Finding("Ready", true, "InForce", "its nodes follow it", false);
    }

    private Finding podsFit() {
        if (misfits.isEmpty()) {
            return new Finding("PodsFit", true, "PodsFit", "every pod fits its node's real size", false);
        }
        Misfit first = misfits.get(0);
        List<String> pods =
                misfits.stream().map(misfit -> misfit.pod().ref().key()).toList();
        return new Finding(
                "PodsFit",
                false,
                first.reason(),
                "too large for their machine: " + Names.few(pods) + ". As for " + pods.get(0) + ", " + first.message(),
                false);
    }

    private Optional<String> rival() {
        return winner.filter(name -> !name.equals(config.name()));
    }

    private List<NodeDecision> own() {
        return decisions.stream()
                .filter(decision -> config.name().equals(decision.config()))
                .toList();
    }

    private List<String> held() {
        return own().isEmpty() ? List.of() : stepDown.totals().nodesOverTarget();
    }

    private NodeOvercommitConfig.@Nullable InForce inForce(ResourceName resource) {
        NavigableSet<BigDecimal> ratios = new TreeSet<>();
        Map<String, Integer> limits = new TreeMap<>();
        long gained = 0;
        for (NodeDecision decision : own()) {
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
