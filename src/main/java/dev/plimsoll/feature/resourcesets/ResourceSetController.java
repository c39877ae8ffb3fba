package dev.plimsoll.feature.resourcesets;

import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.feature.evaluation.Evaluations;
import dev.plimsoll.feature.resourcesets.DesiredState.Goal;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.loop.WorkQueue;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Decides when each set gets a pass: at once when its spec or its Classifier's answer changes, else every period. */
@ApplicationScoped
class ResourceSetController implements Controller {
    private static final int THREADS = 4;
    private static final int PERIODS_AFTER_A_FAILURE = 4;
    // Every Classifier is unknown for a moment after a start or an edit, which is not worth a write.
    private static final Duration UNKNOWN_GRACE = Duration.ofSeconds(5);

    private final Api api;
    private final Watches watches;
    private final Evaluations evaluations;
    private final SetReconciler reconciler;
    private final Leadership leadership;
    private final Settings settings;
    private final Clock clock;
    private final WorkQueue<ObjectRef> queue;
    private final NamespaceTurns turns = new NamespaceTurns();
    private final Map<ObjectRef, Asked> asked = new ConcurrentHashMap<>();
    private volatile @Nullable Watch<Summary> sets;

    /** All that is cached of a set; a pass reads the whole object afresh. */
    private record Summary(ObjectRef ref, String revision, boolean deleting, Optional<String> classifier) {
        static Summary of(StoredSet set) {
            return new Summary(set.ref(), set.revision(), set.deleting(), set.classifier());
        }
    }

    private record Asked(String revision, Goal goal, Instant since) {}

    ResourceSetController(
            Api api,
            Watches watches,
            Evaluations evaluations,
            SetReconciler reconciler,
            Leadership leadership,
            Settings settings,
            Clock clock) {
        this.api = api;
        this.watches = watches;
        this.evaluations = evaluations;
        this.reconciler = reconciler;
        this.leadership = leadership;
        this.settings = settings;
        this.clock = clock;
        queue = new WorkQueue<>(
                SetReconciler.SOURCE,
                THREADS,
                new Backoff(settings.period(), settings.period().multipliedBy(PERIODS_AFTER_A_FAILURE)),
                this::passInTurn);
    }

    @Override
    public String name() {
        return SetReconciler.SOURCE;
    }

    @Override
    public boolean enabled(Settings flags) {
        return flags.enabled(ResourceSetsFeature.NAME) && !flags.stateless();
    }

    @Override
    public void start(Runnable wake) {
        sets = watches.<Summary>watch(ResourceSet.TYPE, Watches.Scope.ALL, object -> Summary.of(new StoredSet(object)))
                .onChange(wake);
        evaluations.onChange(wake);
    }

    /** It answers no requests, so it never holds up readiness. */
    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public void reconcile() {
        for (Summary set : summaries()) {
            Goal goal = intent(set).goal();
            Asked last = asked.get(set.ref());
            if (last == null || !last.revision().equals(set.revision()) || last.goal() != goal) {
                asked.put(set.ref(), new Asked(set.revision(), goal, clock.instant()));
                queue.add(set.ref());
            }
        }
    }

    private Collection<Summary> summaries() {
        Watch<Summary> watch = sets;
        return watch == null ? List.of() : watch.values();
    }

    private DesiredState intent(Summary set) {
        return DesiredState.of(set.deleting(), set.classifier().map(evaluations::classifier));
    }

    private void passInTurn(ObjectRef ref) {
        if (turns.enter(ref)) {
            try {
                pass(ref);
            } finally {
                turns.leave(ref).forEach(queue::add);
            }
        }
    }

    private void pass(ObjectRef ref) {
        Optional<StoredSet> found = leadership.leading() ? api.find(ref).map(StoredSet::new) : Optional.empty();
        if (found.isEmpty()) {
            asked.remove(ref);
            reconciler.forget(ref);
            return;
        }
        DesiredState intent = intent(Summary.of(found.get()));
        Asked last = asked.get(ref);
        boolean tooSoonToSay = intent.goal() == Goal.UNTOUCHED
                && (last == null
                        || last.goal() != Goal.UNTOUCHED
                        || clock.instant().isBefore(last.since().plus(UNKNOWN_GRACE)));
        boolean well = tooSoonToSay || reconciler.reconcile(found.get(), intent);
        queue.addAfter(ref, settings.period().multipliedBy(well ? 1 : PERIODS_AFTER_A_FAILURE));
    }

    @PreDestroy
    void close() {
        queue.close();
    }
}
