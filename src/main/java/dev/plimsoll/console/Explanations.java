package dev.plimsoll.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import dev.plimsoll.console.access.RefusedCall;
import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.NodeFindings;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.PodFindings;
import dev.plimsoll.explanation.PolicySummary;
import dev.plimsoll.explanation.RecentDecision;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.watch.Watch;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Gathers what the features say of a node, of a pod, and of their policies. */
@ApplicationScoped
class Explanations {
    private static final int DECISIONS = 10;
    private static final Duration DRY_RUN_TIMEOUT = Duration.ofSeconds(20);

    private final Explainers explainers;
    private final ConsoleWatches watches;
    private final Api api;
    private final Settings settings;

    Explanations(Explainers explainers, ConsoleWatches watches, Api api, Settings settings) {
        this.explainers = explainers;
        this.watches = watches;
        this.api = api;
        this.settings = settings;
    }

    NodeExplanation node(String name) {
        ClusterSnapshot cluster = watches.awaitSnapshot(ConsoleWatches.USAGE);
        NodeInfo node = cluster.node(name).orElseThrow(() -> new RefusedCall(404, "there is no node " + name));
        NodeFindings findings = new NodeFindings();
        explainers.all().forEach(explainer -> explainer.explain(cluster, node, findings));
        findings.addOtherTaints(node);
        return new NodeExplanation(
                findings.summary(cluster, node),
                watches.shownMetrics(cluster)
                        .map(metric -> NodeExplanation.Measurement.of(metric, name, cluster.now()))
                        .toList(),
                findings.ratios,
                findings.marks,
                findings.policies,
                findings.moves,
                cluster.podsOn(name).stream()
                        .map(pod -> pod.ref().key())
                        .sorted()
                        .toList(),
                decisions(ResourceType.NODE.named(name)));
    }

    PodExplanation pod(ObjectRef ref) {
        ClusterSnapshot cluster = watches.awaitSnapshot(Set.of());
        watches.requirePods();
        PodInfo pod = cluster.pods().get(ref.key());
        if (pod == null) {
            throw new RefusedCall(404, "there is no pod " + ref.key());
        }
        PodFindings findings = new PodFindings();
        if (!pod.whyUnscheduled().isEmpty()) {
            findings.notes.add("The scheduler says: " + pod.whyUnscheduled());
        }
        tryEviction(ref, findings);
        explainers.all().forEach(explainer -> explainer.explain(cluster, pod, findings));
        return new PodExplanation(
                pod.namespace(),
                pod.name(),
                pod.terminating() ? "Terminating" : pod.phase(),
                Strings.emptyToNull(pod.nodeName()),
                findings.policy,
                findings.notes,
                findings.nodes,
                findings.eviction,
                findings.deletion,
                findings.move,
                decisions(ref));
    }

    List<PolicySummary> policies() {
        ClusterSnapshot cluster = watches.awaitSnapshot(Set.of());
        // All watches are started before any is waited for.
        List<Supplier<List<PolicySummary>>> parts = new ArrayList<>();
        explainers.byFeature().forEach((feature, explainer) -> {
            Optional<List<PolicySummary>> live = explainer.policies(cluster);
            if (live.isPresent()) {
                parts.add(live::get);
            } else if (settings.enabled(feature.name())) {
                feature.kinds().stream().map(watches::startStatuses).forEach(watch -> parts.add(() -> byName(watch)));
            }
        });
        return parts.stream().flatMap(part -> part.get().stream()).toList();
    }

    private static List<PolicySummary> byName(Watch<PolicySummary> watch) {
        return ConsoleWatches.awaitFirstList(watch).values().stream()
                .sorted(Comparator.comparing(PolicySummary::name))
                .toList();
    }

    /** A dry run passes through the guards and the disruption budgets as a real eviction would, and changes nothing. */
    private void tryEviction(ObjectRef pod, PodFindings findings) {
        ObjectNode eviction = pod.skeleton().put("apiVersion", "policy/v1").put("kind", "Eviction");
        eviction.withArray("/deleteOptions/dryRun").add("All");
        try {
            api.send("POST", pod.path() + "/eviction?dryRun=All", Api.JSON, eviction, DRY_RUN_TIMEOUT);
        } catch (ApiException refused) {
            findings.evictionRefused(refused);
        }
    }

    private List<RecentDecision> decisions(ObjectRef about) {
        return watches.awaitDecisions(decision -> decision.concerns(about), DECISIONS);
    }
}
