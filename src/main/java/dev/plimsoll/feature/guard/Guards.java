package dev.plimsoll.feature.guard;

import com.google.common.base.Suppliers;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The cluster's DeletionGuards, and what they mean for a pod. No I/O. */
@ApplicationScoped
public class Guards {
    /**
     * How a pod stands, short of asking it.
     *
     * @param guards those that select it, by name; none if the feature is off
     * @param exemption why none of them can hold it now; else empty
     * @param mark present once a deletion has been denied
     * @param waitEnds present with the mark: when the last of the guards lets it go regardless
     */
    public record Protection(List<Guard> guards, String exemption, Optional<Mark> mark, Optional<Instant> waitEnds) {}

    private final Supplier<Watch<StoredGuard>> watch;
    private final GuardStore store;
    private final ClusterState cluster;
    private final Settings settings;
    private final GuardOptions options;
    private final Clock clock;

    Guards(Watches watches, ClusterState cluster, Settings settings, GuardOptions options, Clock clock) {
        this.cluster = cluster;
        this.settings = settings;
        this.options = options;
        this.clock = clock;
        store = new GuardStore(settings.namespace());
        watch = Suppliers.memoize(() -> watches.<StoredGuard>watch(
                        DeletionGuard.TYPE, Watches.Scope.ALL, object -> StoredGuard.of(object, options.longestWait()))
                .listen((before, after) -> store.changed(before, after, clock.instant())));
    }

    public Protection protection(PodInfo pod) {
        List<Guard> guards = settings.enabled(GuardFeature.NAME) && !settings.stateless()
                ? index().selecting(pod.namespace(), pod.labels(), pod.annotations())
                : List.of();
        Subject.Host host = cluster.nodes()
                .get(pod.nodeName())
                .map(Subject.Host::of)
                .orElse(pod.nodeName().isEmpty() || !cluster.nodes().current() ? Subject.Host.UP : Subject.Host.LOST);
        Optional<Mark> mark = Mark.on(pod, options.forgetAfter(), clock.instant());
        return new Protection(
                guards,
                Subject.cached(pod).situated(host, false).exemption().orElse(""),
                mark,
                mark.flatMap(marked -> guards.stream()
                        .map(guard -> marked.firstAttempt().plus(guard.maxWait()))
                        .max(Comparator.naturalOrder())));
    }

    /** False while a pod's lack of guards may only mean that they could not be read. */
    public boolean known() {
        return !settings.enabled(GuardFeature.NAME) || settings.stateless() || watch().current();
    }

    Watch<StoredGuard> watch() {
        return watch.get();
    }

    GuardStore store() {
        return store;
    }

    GuardIndex index() {
        var unused = watch();
        return store.index();
    }
}
