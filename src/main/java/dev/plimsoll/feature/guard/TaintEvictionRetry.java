package dev.plimsoll.feature.guard;

import dev.plimsoll.decide.Reason;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.Toleration;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;

/**
 * Repeats the deletion of a guarded pod under a NoExecute taint. The taint-eviction controller gives up for good after
 * five denials in 50 ms. The deletion is checked like any other, so the pod goes once it is idle or has waited out.
 */
@ApplicationScoped
class TaintEvictionRetry implements Controller {
    private static final int THREADS = 8;

    private final Guards guards;
    private final ClusterState cluster;
    private final Brake brake;
    private final Api api;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final GuardOptions options;
    private final Clock clock;
    private final ExecutorService threads = Threads.pool("guard-taints", THREADS);
    private Map<String, List<NoExecute>> taintsByNode = Map.of();

    TaintEvictionRetry(
            Guards guards,
            ClusterState cluster,
            Brake brake,
            Api api,
            Writer writer,
            DecisionStream decisionStream,
            GuardOptions options,
            Clock clock) {
        this.guards = guards;
        this.cluster = cluster;
        this.brake = brake;
        this.api = api;
        this.writer = writer;
        this.decisionStream = decisionStream;
        this.options = options;
        this.clock = clock;
    }

    @Override
    public String name() {
        return "guard-taints";
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(GuardFeature.NAME) && settings.writes();
    }

    @Override
    public void start(Runnable wake) {
        brake.start(wake);
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    /** On every replica, so that a new leader knows how long a taint with no {@code timeAdded} has been there. */
    @Override
    public void observe() {
        Map<String, List<NoExecute>> seen = new HashMap<>();
        for (NodeInfo node : cluster.nodes().values()) {
            for (Taint taint : node.taints()) {
                if (NoExecute.EFFECT.equals(taint.getEffect())) {
                    seen.computeIfAbsent(node.name(), name -> new ArrayList<>()).add(dated(node.name(), taint));
                }
            }
        }
        taintsByNode = seen;
    }

    private NoExecute dated(String node, Taint taint) {
        return taintsByNode.getOrDefault(node, List.of()).stream()
                .filter(known -> known.taint().equals(taint))
                .findFirst()
                .orElseGet(() -> new NoExecute(
                        taint, taint.getTimeAdded() == null ? clock.instant() : Instant.parse(taint.getTimeAdded())));
    }

    @Override
    public void reconcile() {
        if (!cluster.nodes().current() || !cluster.pods().current() || brake.on()) {
            return;
        }
        CompletableFuture.allOf(taintsByNode.keySet().stream()
                        .flatMap(node -> cluster.snapshot().podsOn(node).stream())
                        .filter(pod -> !pod.terminating()
                                && (Mark.carriedBy(pod)
                                        || !guards.protection(pod).guards().isEmpty())
                                && expelling(pod, pod.shape().tolerations()).isPresent())
                        .map(pod -> CompletableFuture.runAsync(() -> retry(pod), threads))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    /** The node is looked at again, as the taint may have been lifted while other pods were being asked. */
    private Optional<NoExecute> expelling(PodInfo pod, List<Toleration> tolerations) {
        List<Taint> present =
                cluster.nodes().get(pod.nodeName()).map(NodeInfo::taints).orElse(List.of());
        return taintsByNode.getOrDefault(pod.nodeName(), List.of()).stream()
                .filter(known -> present.contains(known.taint())
                        && known.expels(tolerations, pod.scheduledAt(), clock.instant()))
                .findFirst();
    }

    /** The cache keeps no conditions, and may not have a toleration that was just added. */
    private void retry(PodInfo cached) {
        api.find(cached.ref())
                .map(stored -> Json.bind(stored, Pod.class, "Pod"))
                .filter(TaintEvictionRetry::deletionWasTried)
                .ifPresent(stored -> {
                    PodInfo pod = PodInfo.of(stored);
                    expelling(pod, stored.getSpec().getTolerations()).ifPresent(cause -> delete(pod, cause.taint()));
                });
    }

    /** A cluster may have turned the controller off, and Plimsoll only ever repeats what somebody has tried. */
    private static boolean deletionWasTried(Pod pod) {
        return Mark.carriedBy(PodInfo.of(pod))
                || pod.getStatus().getConditions().stream()
                        .anyMatch(condition -> "DisruptionTarget".equals(condition.getType()));
    }

    private void delete(PodInfo pod, Taint taint) {
        String reason = "it does not tolerate its node's taint " + taint.getKey() + ":" + NoExecute.EFFECT;
        Step deletion = new Step.Delete(pod.ref(), Precondition.uid(pod.uid()), reason);
        // Waiting is no failed write. But only a real attempt starts maxWait and keeps the mark from being forgotten.
        boolean markIsDue =
                !Mark.afterDenial(pod, options.forgetAfter(), clock.instant()).isEmpty();
        if ((markIsDue || writer.rehearse(deletion).done())
                && writer.ensure(GuardWebhook.NAME, Plan.of(deletion)).get(0).done()) {
            decisionStream.happened(
                    GuardWebhook.NAME,
                    new Reason(pod.ref(), pod.uid(), false, "DeletedForTaint", "deleted, as " + reason));
        }
    }

    @PreDestroy
    void close() {
        threads.shutdownNow();
    }
}
