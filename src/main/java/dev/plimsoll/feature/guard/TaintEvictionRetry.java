package dev.plimsoll.feature.guard;

import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.DeletePod;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.decide.guard.NoExecuteDecider;
import dev.plimsoll.decide.guard.NoExecuteTaint;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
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
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Map;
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
    private final ExecutorService threads = Threads.pool("guard-taints", THREADS);
    private Decision<Map<String, List<NoExecuteTaint>>> decision = new Decision<>(List.of(), Map.of(), List.of());

    TaintEvictionRetry(
            Guards guards,
            ClusterState cluster,
            Brake brake,
            Api api,
            Writer writer,
            DecisionStream decisionStream,
            GuardOptions options) {
        this.guards = guards;
        this.cluster = cluster;
        this.brake = brake;
        this.api = api;
        this.writer = writer;
        this.decisionStream = decisionStream;
        this.options = options;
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

    /** On every replica, so that a new leader knows how long a taint with no {@code timeAdded} has been there. */
    @Override
    public void observe() {
        decision = new NoExecuteDecider().decide(cluster.snapshot(), guards.index(), decision.state());
    }

    @Override
    public void reconcile() {
        if (!brake.on()) {
            CompletableFuture.allOf(decision.actions().stream()
                            .map(action -> CompletableFuture.runAsync(() -> retry(action.target()), threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        }
    }

    /**
     * Decides again. The cache keeps no conditions and may lack a toleration, and the taint may have been lifted while
     * other pods were being asked.
     */
    private void retry(ObjectRef pod) {
        api.find(pod)
                .map(stored -> Json.bind(stored, Pod.class, "Pod"))
                .filter(TaintEvictionRetry::deletionWasTried)
                .flatMap(stored ->
                        NoExecuteDecider.deletion(cluster.snapshot(), PodInfo.whole(stored), decision.state()))
                .ifPresent(this::delete);
    }

    /** A cluster may have turned the controller off, and Plimsoll only ever repeats what somebody has tried. */
    private static boolean deletionWasTried(Pod pod) {
        return DrainingMark.carriedBy(PodInfo.whole(pod))
                || pod.getStatus().getConditions().stream()
                        .anyMatch(condition -> "DisruptionTarget".equals(condition.getType()));
    }

    private void delete(DeletePod action) {
        PodInfo pod = action.pod();
        Step deletion = new Step.Delete(pod.ref(), Precondition.uid(pod.uid()), action.why());
        // Waiting is no failed write. But only a real attempt starts maxWait and keeps the mark from being forgotten.
        boolean markIsDue = DrainingMark.patchAfterDenial(
                        pod, options.forgetAfter(), cluster.snapshot().now())
                .isPresent();
        if ((markIsDue || writer.rehearse(deletion).done())
                && writer.ensure(GuardWebhook.NAME, Plan.of(deletion)).get(0).done()) {
            Reason reason = new Reason(pod.ref(), pod.uid(), false, "DeletedForTaint", "deleted, as " + action.why());
            decisionStream.acted(GuardWebhook.NAME, action, reason);
        }
    }

    @PreDestroy
    void close() {
        threads.shutdownNow();
    }
}
