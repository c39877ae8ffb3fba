package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.decide.guard.DeletionTarget;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardIndex;
import dev.plimsoll.eviction.EvictionGuard;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jboss.logging.Logger;

/** The cluster's DeletionGuards, on every replica. It has a loop of its own, so that a deleted guard lets go at once. */
@ApplicationScoped
public class Guards implements Controller, EvictionGuard {
    private static final Logger LOG = Logger.getLogger(Guards.class);

    /**
     * What holds a pod, short of asking it.
     *
     * @param guards those that may select it, by name; none if the feature is off
     * @param exemption why none of them can hold it now; else empty
     * @param mark present once a deletion has been denied
     */
    public record Protection(List<Guard> guards, String exemption, Optional<DrainingMark> mark) {
        /** Present with the mark: when the last of the guards lets it go regardless. */
        public Optional<Instant> waitEnds() {
            return mark.flatMap(marked -> guards.stream()
                    .map(guard -> marked.firstAttempt().plus(guard.maxWait()))
                    .max(Comparator.naturalOrder()));
        }
    }

    private final Watch<Parsed<Guard>> watch;
    private final GuardStore store;
    private final ClusterState cluster;
    private final Admission admission;
    private final Api api;
    private final Settings settings;
    private final GuardOptions options;
    private final Clock clock;

    Guards(
            Watches watches,
            ClusterState cluster,
            Admission admission,
            Api api,
            Settings settings,
            GuardOptions options,
            Clock clock) {
        this.cluster = cluster;
        this.admission = admission;
        this.api = api;
        this.settings = settings;
        this.options = options;
        this.clock = clock;
        store = new GuardStore(settings.namespace());
        watch = watches.prepare(
                DeletionGuard.TYPE,
                Watches.Scope.ALL,
                object -> Parsed.of(DeletionGuard.TYPE, object, whole -> Guard.of(whole, options.longestWait())));
        watch.listen((before, after) -> store.changed(before, after, clock.instant()));
    }

    /** No I/O. */
    public Protection protection(ClusterSnapshot snapshot, PodInfo pod) {
        return new Protection(
                index().selecting(pod),
                DeletionTarget.in(snapshot, pod).exemption().orElse(""),
                DrainingMark.on(pod, options.forgetAfter(), snapshot.now()));
    }

    @Override
    public boolean mayCover(PodInfo pod) {
        return (enabled(settings) && !watch.current())
                || (!index().selecting(pod).isEmpty()
                        && DeletionTarget.in(cluster.snapshot(), pod)
                                .exemption()
                                .isEmpty());
    }

    @Override
    public boolean askedAbout(PodInfo pod) {
        return watch.current() && admission.reachability(GuardFeature.NAME).reachableIn(pod.namespace());
    }

    Watch<Parsed<Guard>> watch() {
        return watch;
    }

    GuardIndex index() {
        return store.index();
    }

    /** Where the webhook is needed. */
    Set<String> namespaces() {
        return store.namespaces();
    }

    @Override
    public String name() {
        return "guard-removals";
    }

    @Override
    public boolean enabled(Settings given) {
        return given.enabled(GuardFeature.NAME) && !given.stateless();
    }

    @Override
    public void start(Runnable wake) {
        watch.onChange(wake).onChange(admission::wake).start();
    }

    @Override
    public Optional<String> waitingFor() {
        return watch.loaded() ? Optional.empty() : Optional.of("DeletionGuards");
    }

    /** Tells the store why a guard has gone. */
    @Override
    public void observe() {
        if (store.expire(clock.instant())) {
            admission.wake();
        }
        List<Parsed<Guard>> gone = store.awaitingCause();
        if (gone.isEmpty()) {
            return;
        }
        Optional<ObjectNode> definition = definition();
        List<String> kept = new ArrayList<>();
        for (Parsed<Guard> guard : gone) {
            if (store.recordCause(guard, definition)) {
                kept.add(guard.ref().key());
            }
        }
        if (!kept.isEmpty()) {
            LOG.warnf(
                    "the definition of DeletionGuards was deleted; these stay in force for %s: %s",
                    Durations.format(GuardStore.KEPT_WITHOUT_DEFINITION), Names.few(kept));
        }
        admission.wake();
    }

    /** A role that may not read it must still be able to let go of a deleted guard. */
    private Optional<ObjectNode> definition() {
        try {
            return api.find(ResourceType.CRD.named(DeletionGuard.TYPE.qualifiedPlural()));
        } catch (ApiException e) {
            if (e.forbidden()) {
                return Optional.of(Json.object());
            }
            throw e;
        }
    }
}
