package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.PoolMember;
import dev.plimsoll.decide.overcommit.PoolTotals;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.watch.ClusterState;
import io.quarkus.runtime.annotations.RegisterForReflection;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What overcommit decides, on any replica and with no I/O. The controller acts on these very decisions. Everything is
 * empty while the feature is off or its caches are loading.
 */
@ApplicationScoped
public class Overcommit {
    /** A node under the stored configs, if overcommit concerns it, and under the proposed ones. */
    @RegisterForReflection
    public record Change(String node, @Nullable NodeDecision before, NodeDecision after) {}

    /**
     * What a config would do.
     *
     * @param problems why the config would be refused; if there are any, nothing else is filled in
     * @param selected the nodes that it selects, even if another config wins them
     * @param supersededBy that other config
     * @param nodes every node that it would select, or selects now, by name
     * @param pools the totals of those nodes' pools, by the pool label's value
     */
    @RegisterForReflection
    public record Preview(
            List<String> problems,
            List<String> selected,
            @Nullable String supersededBy,
            List<Change> nodes,
            Map<String, PoolTotals> pools) {}

    static final Comparator<NodeDecision> BY_NODE = Comparator.comparing(NodeDecision::node);

    private final Caches caches;
    private final ClusterState cluster;
    private final OvercommitMatcher matcher;
    private final Admission admission;
    private final OutageProtection protection;
    private final Brake brake;
    private final Settings settings;
    private final Clock clock;
    private volatile Map<String, StepDown> stepDowns = Map.of();

    Overcommit(
            Caches caches,
            ClusterState cluster,
            OvercommitMatcher matcher,
            Admission admission,
            OutageProtection protection,
            Brake brake,
            Settings settings,
            Clock clock) {
        this.caches = caches;
        this.cluster = cluster;
        this.matcher = matcher;
        this.admission = admission;
        this.protection = protection;
        this.brake = brake;
        this.settings = settings;
        this.clock = clock;
    }

    /** Empty for a node that is unknown, or that overcommit leaves alone. */
    public Optional<NodeDecision> node(String name) {
        return loaded() ? cluster.nodes().get(name).flatMap(node -> decide(node, brake.reasons())) : Optional.empty();
    }

    /** Every node that overcommit concerns, by name. */
    public List<NodeDecision> nodes() {
        return eachNode().sorted(BY_NODE).toList();
    }

    /** The same in no order, each decided as it is taken. */
    Stream<NodeDecision> eachNode() {
        if (!loaded()) {
            return Stream.empty();
        }
        List<String> braking = brake.reasons();
        return cluster.nodes().values().stream().flatMap(node -> decide(node, braking).stream());
    }

    /** What applying this NodeOvercommitConfig would do now, given that the webhook can be reached. */
    public Preview preview(JsonNode object) {
        String name = object.at("/metadata/name").asText();
        List<Config> configs = new ArrayList<>(caches.configs());
        ObjectNode applied = object.deepCopy();
        ObjectNode metadata = applied.putObject("metadata").put("name", name);
        configs.stream()
                .filter(stored -> stored.name().equals(name))
                .forEach(stored ->
                        metadata.put("creationTimestamp", stored.createdAt().toString()));
        Config proposed = caches.parse(applied);
        if (!proposed.valid() || !loaded()) {
            return new Preview(proposed.problems(), List.of(), null, List.of(), Map.of());
        }
        configs.add(proposed);
        OvercommitMatcher rematched = new OvercommitMatcher();
        rematched.rematchAll(configs, cluster.nodes().values());
        List<String> selected = rematched.selectedBy(name);
        List<String> braking = brake.reasons();
        Map<String, StepDown> paces = planStepDowns(rematched, braking, Safeguards.ALL);
        List<NodeInfo> affected = Stream.concat(selected.stream(), matcher.selectedBy(name).stream())
                .distinct()
                .sorted()
                .flatMap(node -> cluster.nodes().get(node).stream())
                .toList();
        List<Change> changes = affected.stream()
                .map(node -> new Change(
                        node.name(),
                        decide(node, braking).orElse(null),
                        decide(node, rematched, braking, Safeguards.ALL, waitOf(node, paces))))
                .toList();
        Map<String, PoolTotals> pools = new TreeMap<>();
        affected.stream()
                .map(SizeRecord::poolOf)
                .forEach(pool -> pools.put(
                        pool, paces.getOrDefault(pool, StepDown.UNPLANNED).totals()));
        String winner = rematched.winnerOf(proposed.pool()).map(Config::name).orElse(name);
        return new Preview(List.of(), selected, winner.equals(name) ? null : winner, changes, pools);
    }

    /** Works out which nodes may step down, for the decisions that follow. Gives that by the pool label's value. */
    Map<String, StepDown> planStepDowns() {
        Map<String, StepDown> planned = planStepDowns(matcher, brake.reasons(), safeguards());
        stepDowns = planned;
        return planned;
    }

    private Map<String, StepDown> planStepDowns(
            OvercommitMatcher configs, List<String> braking, Safeguards safeguards) {
        Map<String, StepDown> planned = new HashMap<>();
        cluster.nodes().values().stream()
                .collect(Collectors.groupingBy(SizeRecord::poolOf))
                .forEach((pool, nodes) -> {
                    if (nodes.stream().anyMatch(node -> concerns(node, configs))) {
                        List<PoolMember> members = nodes.stream()
                                // A node that has left its pool can count on the ordinary nodes outside all pools.
                                .filter(node -> !pool.isEmpty() || node.taints().isEmpty() || concerns(node, configs))
                                .map(node -> caches.member(
                                        node,
                                        concerns(node, configs)
                                                ? decide(node, configs, braking, safeguards, null)
                                                : null,
                                        clock.instant()))
                                .toList();
                        planned.put(pool, StepDown.plan(members, braking));
                    }
                });
        return planned;
    }

    Optional<NodeDecision> decide(NodeInfo node, List<String> braking) {
        return concerns(node, matcher)
                ? Optional.of(decide(node, matcher, braking, safeguards(), waitOf(node, stepDowns)))
                : Optional.empty();
    }

    private static boolean concerns(NodeInfo node, OvercommitMatcher configs) {
        return Situation.concerns(
                node, configs.winnerOf(SizeRecord.poolOf(node)).isPresent());
    }

    private static @Nullable String waitOf(NodeInfo node, Map<String, StepDown> paces) {
        return NodeTaint.OVER_TARGET.isOn(node)
                ? null
                : paces.getOrDefault(SizeRecord.poolOf(node), StepDown.UNPLANNED)
                        .waitOf(node.name());
    }

    private NodeDecision decide(
            NodeInfo node,
            OvercommitMatcher configs,
            List<String> braking,
            Safeguards safeguards,
            @Nullable String stepDownWait) {
        Instant now = clock.instant();
        return new Situation(
                        node,
                        configs.winnerOf(SizeRecord.poolOf(node)).orElse(null),
                        caches.agent(node, now),
                        caches.needed(node.name(), now),
                        resource -> caches.history(node, resource, now),
                        braking,
                        safeguards,
                        stepDownWait,
                        caches.pace(),
                        now)
                .decide();
    }

    /** A dry run registers no webhook and no policy, and shows what would happen with them. */
    Safeguards safeguards() {
        return settings.writes()
                ? new Safeguards(
                        admission.path(NodeWebhook.NAME).proven(),
                        protection.proof().proven())
                : Safeguards.ALL;
    }

    private boolean loaded() {
        return caches.waitingFor().isEmpty();
    }
}
