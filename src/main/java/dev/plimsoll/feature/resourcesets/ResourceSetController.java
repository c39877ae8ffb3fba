package dev.plimsoll.feature.resourcesets;

import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.api.ResourceSet.Spec;
import dev.plimsoll.feature.evaluation.Evaluations;
import dev.plimsoll.feature.resourcesets.DesiredState.Goal;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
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
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Decides when each set gets a pass: at once when its spec or its Classifier's answer changes, else every period. */
@ApplicationScoped
class ResourceSetController implements Controller {
    private static final int THREADS = 4;
    private static final int PERIODS_AFTER_A_FAILURE = 4;
    // Every Classifier is unknown for a moment after a start or an edit, which is not worth a write.
    private static final Duration UNKNOWN_GRACE = Duration.ofSeconds(5);

    private final Api api;
    private final Evaluations evaluations;
    private final SetReconciler reconciler;
    private final Leadership leadership;
    private final Settings settings;
    private final Clock clock;
    private final WorkQueue<ObjectRef> queue;
    private final NamespaceTurns turns = new NamespaceTurns();
    private final Map<ObjectRef, Queued> queued = new ConcurrentHashMap<>();
    private final Watch<Summary> sets;

    /** All that is cached of a set; a pass reads the whole object afresh. */
    private record Summary(ObjectRef ref, String revision, boolean deleting, Optional<String> classifier) {
        static Summary of(Parsed<Spec> set) {
            Optional<String> classifier = set.spec().map(Spec::when).map(ResourceSet.When::classifier);
            return new Summary(set.ref(), set.revision(), set.terminating(), classifier);
        }
    }

    private record Queued(String revision, Goal goal, Instant since) {}

    ResourceSetController(
            Api api,
            Watches watches,
            Evaluations evaluations,
            SetReconciler reconciler,
            Leadership leadership,
            Settings settings,
            Clock clock) {
        this.api = api;
        sets = watches.prepare(ResourceSet.TYPE, Watches.Scope.ALL, object -> Summary.of(SetContents.parse(object)));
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
        sets.onChange(wake).start();
        evaluations.onChange(wake);
    }

    /** It answers no requests, so it never holds up readiness. */
    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public void reconcile() {
        for (Summary set : sets.values()) {
            Goal goal = desiredState(set).goal();
            Queued last = queued.get(set.ref());
            if (last == null || !last.revision().equals(set.revision()) || last.goal() != goal) {
                queued.put(set.ref(), new Queued(set.revision(), goal, clock.instant()));
                queue.add(set.ref());
            }
        }
    }

    private DesiredState desiredState(Summary set) {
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
        Optional<Parsed<Spec>> found = leadership.leading() ? api.find(ref).map(SetContents::parse) : Optional.empty();
        if (found.isEmpty()) {
            queued.remove(ref);
            reconciler.forget(ref);
            return;
        }
        DesiredState desired = desiredState(Summary.of(found.get()));
        Queued last = queued.get(ref);
        boolean tooSoonToSay = desired.goal() == Goal.UNTOUCHED
                && (last == null
                        || last.goal() != Goal.UNTOUCHED
                        || clock.instant().isBefore(last.since().plus(UNKNOWN_GRACE)));
        boolean well = tooSoonToSay || reconciler.reconcile(found.get(), desired);
        queue.addAfter(ref, settings.period().multipliedBy(well ? 1 : PERIODS_AFTER_A_FAILURE));
    }

    @PreDestroy
    void close() {
        queue.close();
    }
}
