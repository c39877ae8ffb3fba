package dev.plimsoll.taint;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.decide.ChangeDaemonPod;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.SetNodeOpen;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.decide.taint.DaemonSetDecider;
import dev.plimsoll.decide.taint.DaemonSetInfo;
import dev.plimsoll.decide.taint.Openings;
import dev.plimsoll.decide.taint.TaintList;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps a pod of every DaemonSet on the nodes that any feature has tainted. */
@ApplicationScoped
class TaintController implements Controller {
    /** An open node waits for the next pass, so a pass must be short. */
    private static final int MOST_POD_WRITES = 50;

    private static final long TIMER_MILLIS = 500;

    private final ClusterState cluster;
    private final Watch<DaemonSetInfo> daemonSets;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final ScheduledExecutorService timer = Threads.timer("taint-timer");
    /** So that pods whose patch is refused do not use up every pass's writes. */
    private final Cache<Step, Boolean> refused = CacheBuilder.newBuilder()
            .maximumSize(20_000)
            .expireAfterWrite(Duration.ofSeconds(30))
            .build();

    private volatile Runnable wake = () -> {};
    private Future<?> nextWake = CompletableFuture.completedFuture(null);
    private Openings openings = Openings.NONE;

    TaintController(ClusterState cluster, Watches watches, Writer writer, DecisionStream decisionStream) {
        this.cluster = cluster;
        this.writer = writer;
        this.decisionStream = decisionStream;
        daemonSets = watches.prepare(
                DaemonSetInfo.TYPE,
                Watches.Scope.ALL,
                object -> DaemonSetInfo.of(Json.bind(object, DaemonSet.class, "DaemonSet")));
    }

    @Override
    public String name() {
        return "taint";
    }

    @Override
    public boolean enabled(Settings settings) {
        return !settings.stateless() && settings.needed(Service.TAINTS);
    }

    @Override
    public void start(Runnable wakeUp) {
        wake = wakeUp;
        daemonSets.onChange(wakeUp);
        cluster.nodes().start().onStateChange(wakeUp).listen((before, after) -> {
            if (after != null
                    && (before == null
                            ? TaintList.hasAny(after)
                            : !before.taints().equals(after.taints()))) {
                // Most clusters never have a tainted node, and need not hold their DaemonSets.
                if (TaintList.hasAny(after)) {
                    daemonSets.start();
                }
                wakeUp.run();
            }
        });
        cluster.pods().start().onStateChange(wakeUp).listen((before, after) -> {
            PodInfo pod = after == null ? before : after;
            if (pod != null
                    && pod.ownedBy("DaemonSet")
                    && cluster.nodes()
                            .get(NodeRules.nodeOfDaemonPod(pod))
                            .filter(TaintList::hasAny)
                            .isPresent()) {
                wakeUp.run();
            }
        });
    }

    /** It answers no requests, so it holds no replica back. */
    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public void reconcile() {
        ClusterSnapshot snapshot = cluster.snapshot();
        if (!snapshot.nodesCurrent()) {
            return;
        }
        Decision<Openings> decision = new DaemonSetDecider()
                .decide(snapshot, daemonSets.current() ? Optional.of(daemonSets.values()) : Optional.empty(), openings);
        openings = decision.state();
        List<Step> nodeWrites =
                decision.actions(SetNodeOpen.class).stream().map(TaintPatch::of).toList();
        writer.ensureEach(name(), new Plan(nodeWrites));
        decision.reasons().forEach(reason -> decisionStream.holds(name(), reason));
        List<Step> podWrites = decision.actions(ChangeDaemonPod.class).stream()
                .map(TaintPatch::of)
                .filter(step -> refused.getIfPresent(step) == null)
                .limit(MOST_POD_WRITES)
                .toList();
        writer.ensureEach(name(), new Plan(podWrites)).stream()
                .filter(outcome -> !outcome.done())
                .forEach(outcome -> refused.put(outcome.step(), true));
        if (openings.timed() || podWrites.size() == MOST_POD_WRITES) {
            nextWake.cancel(false);
            nextWake = timer.schedule(wake, TIMER_MILLIS, TimeUnit.MILLISECONDS);
        }
    }
}
