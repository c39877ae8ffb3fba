package dev.plimsoll.taint;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Keeps a pod of every DaemonSet on the nodes that any feature has tainted. */
@ApplicationScoped
class TaintController implements Controller {
    /** An open node waits for the next pass, so a pass must be short. */
    private static final int MOST_POD_WRITES = 50;

    private static final long TIMER_MILLIS = 500;

    private final ClusterState cluster;
    private final Watches watches;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final Clock clock;
    private final AtomicBoolean timerSet = new AtomicBoolean();
    /** So that pods whose patch is refused do not use up every pass's writes. */
    private final Cache<Step, Boolean> refused = CacheBuilder.newBuilder()
            .maximumSize(20_000)
            .expireAfterWrite(Duration.ofSeconds(30))
            .build();

    private volatile Runnable wake = () -> {};
    private @Nullable Watch<DaemonSetInfo> daemonSets;
    private Openings openings = Openings.NONE;

    TaintController(ClusterState cluster, Watches watches, Writer writer, DecisionStream decisionStream, Clock clock) {
        this.cluster = cluster;
        this.watches = watches;
        this.writer = writer;
        this.decisionStream = decisionStream;
        this.clock = clock;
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
        cluster.nodes().start().onStateChange(wakeUp).listen((before, after) -> {
            if (after != null
                    && (before == null
                            ? TaintList.hasAny(after)
                            : !before.taints().equals(after.taints()))) {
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
        if (!cluster.nodes().current()) {
            return;
        }
        List<NodeInfo> tainted =
                cluster.nodes().values().stream().filter(TaintList::hasAny).toList();
        DaemonPods pods = daemonPods(tainted);
        Openings.Decision decision = openings.decide(tainted, pods.needs(), clock.instant());
        openings = decision.next();
        writer.ensureEach(name(), decision.plan());
        report(decision);
        List<Step> podWrites = pods.tolerations().then(pods.annotations()).steps().stream()
                .filter(step -> refused.getIfPresent(step) == null)
                .limit(MOST_POD_WRITES)
                .toList();
        writer.ensureEach(name(), new Plan(podWrites)).stream()
                .filter(outcome -> !outcome.done())
                .forEach(outcome -> refused.put(outcome.step(), true));
        if (decision.timed() || podWrites.size() == MOST_POD_WRITES) {
            wakeSoon();
        }
    }

    private DaemonPods daemonPods(List<NodeInfo> tainted) {
        Collection<PodInfo> pods = cluster.pods().values();
        if (tainted.isEmpty()) {
            return DaemonPods.of(tainted, List.of(), pods);
        }
        // Most clusters never have a tainted node, and need no right to read DaemonSets.
        if (daemonSets == null) {
            daemonSets = watches.<DaemonSetInfo>watch(DaemonSetInfo.TYPE, Watches.Scope.ALL, DaemonSetInfo::of)
                    .onChange(wake);
        }
        return daemonSets.current() && cluster.pods().current()
                ? DaemonPods.of(tainted, daemonSets.values(), pods)
                : DaemonPods.UNKNOWN;
    }

    private void report(Openings.Decision decision) {
        decision.unmet().stream()
                .filter(need -> !need.surge())
                .forEach(need -> warn(
                        need.daemonSet(),
                        need.daemonSetUid(),
                        "NoPodOnTaintedNode",
                        "No pod was placed on " + need.node()
                                + " while Plimsoll opened that node to DaemonSets. It will be opened again."));
        decision.exposed()
                .forEach(node -> warn(
                        node.ref(),
                        node.uid(),
                        "OpenToAllPods",
                        "For a moment any pod could be scheduled here."
                                + " Is the ValidatingAdmissionPolicy plimsoll-open-nodes installed?"));
    }

    private void warn(ObjectRef subject, String uid, String reason, String message) {
        decisionStream.holds(name(), new Reason(subject, uid, true, reason, message));
    }

    private void wakeSoon() {
        if (timerSet.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(TIMER_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> {
                        timerSet.set(false);
                        wake.run();
                    });
        }
    }
}
