package dev.plimsoll.guard;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Threads;
import dev.plimsoll.plan.Events;
import dev.plimsoll.plan.Outcome;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Writer;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/** Judges deletions and evictions of pods. Every step has its own time limit, and together they fit the webhook's. */
@ApplicationScoped
class GuardWebhook implements Webhook {
    static final String NAME = "guard";
    private static final Duration MARK_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration SPARE_TIME = Duration.ofSeconds(3);
    private static final int MARKING_THREADS = 8;

    private final Guards guards;
    private final Subjects subjects;
    private final Prober prober;
    private final Writer writer;
    private final Events events;
    private final GuardOptions options;
    private final MeterRegistry meters;
    private final Clock clock;
    private final ExecutorService markers = Threads.pool("guard-mark", MARKING_THREADS);

    GuardWebhook(
            Guards guards,
            Subjects subjects,
            Prober prober,
            Writer writer,
            Events events,
            GuardOptions options,
            MeterRegistry meters,
            Clock clock) {
        this.guards = guards;
        this.subjects = subjects;
        this.prober = prober;
        this.writer = writer;
        this.events = events;
        this.options = options;
        this.meters = meters;
        this.clock = clock;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(Feature.GUARD);
    }

    @Override
    public Need need() {
        if (!guards.watch().current()) {
            return Need.UNKNOWN;
        }
        return guards.namespaces().isEmpty() ? Need.NO : Need.YES;
    }

    /** An object selector would not do: for an eviction it sees the Eviction's labels, not the pod's. */
    @Override
    public Registration registration() {
        return Registration.validating(NAME)
                .on(ResourceType.POD, "", "DELETE")
                .on(ResourceType.POD, "eviction", "CREATE")
                .inNamespaces(guards.namespaces())
                .when(
                        "running-pod-or-eviction",
                        "request.operation != 'DELETE' || (oldObject.status.phase == 'Running'"
                                + " && !has(oldObject.metadata.deletionTimestamp))")
                .timeout(Subjects.TIMEOUT
                        .multipliedBy(2)
                        .plus(options.probeTimeout())
                        .plus(MARK_TIMEOUT)
                        .plus(SPARE_TIME))
                .writing();
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        JsonNode deleted = review.oldObject().path("metadata");
        // A deletecollection names each pod only in its old object.
        String name = review.name().isEmpty() ? deleted.path("name").asText("") : review.name();
        boolean removes =
                review.operation().equals("DELETE") || review.subresource().equals("eviction");
        // The body is believed only where that lets a pod go, which a forger gains nothing by.
        boolean unselected = deleted.has("resourceVersion")
                && guards.selecting(
                                review.namespace(),
                                Json.strings(deleted.path("labels")),
                                Json.strings(deleted.path("annotations")))
                        .isEmpty();
        if (!removes || name.isEmpty() || unselected || !guards.namespaces().contains(review.namespace())) {
            return allow();
        }
        CompletableFuture<Optional<Subject>> lookup = subjects.find(ResourceType.POD.named(review.namespace(), name));
        return lookup.handle((found, failure) -> failure != null)
                .thenCompose(failed -> failed
                        ? unseen(review, name)
                        : lookup.join()
                                .filter(subject -> meant(review, subject.pod()))
                                .map(subject -> judge(subject, review.dryRun()))
                                .orElseGet(GuardWebhook::allow));
    }

    /** A pod that cannot be looked up is of unknown load. An eviction does not show its labels, so any guard may apply. */
    private CompletableFuture<Reply> unseen(Review review, String name) {
        JsonNode deleted = review.oldObject().path("metadata");
        Map<String, String> labels = Json.strings(deleted.path("labels"));
        Map<String, String> annotations = Json.strings(deleted.path("annotations"));
        boolean held = !"true".equals(annotations.get(Subject.SKIP))
                && guards.in(review.namespace())
                        .filter(guard -> deleted.isMissingNode() || guard.selects(labels, annotations))
                        .anyMatch(guard -> guard.onUnknown() == DeletionGuard.OnUnknown.DENY);
        return held
                ? CompletableFuture.completedFuture(Reply.retryLater("pod " + review.namespace() + "/" + name
                        + " may be busy: Plimsoll could not look it up in the API server. Try again"))
                : allow();
    }

    /** An eviction meant for an earlier pod of this name fails by itself, and must not start this one's timers. */
    private static boolean meant(Review review, PodInfo pod) {
        return review.object()
                .at("/deleteOptions/preconditions/uid")
                .asText(pod.uid())
                .equals(pod.uid());
    }

    private CompletableFuture<Reply> judge(Subject found, boolean dryRun) {
        PodInfo pod = found.pod();
        List<Guard> selecting = guards.selecting(pod.namespace(), pod.labels(), pod.annotations());
        if (selecting.isEmpty() || found.exemption().isPresent()) {
            return allow();
        }
        return subjects.situate(found)
                .thenCompose(subject -> subject.exemption().isPresent() ? allow() : probe(subject, selecting, dryRun));
    }

    private CompletableFuture<Reply> probe(Subject subject, List<Guard> selecting, boolean dryRun) {
        // Taken before the probe, so that a zero read during the settling time is not believed after it.
        Instant now = clock.instant();
        Instant firstAttempt = Mark.on(subject.pod(), options.forgetAfter(), now)
                .map(Mark::firstAttempt)
                .orElse(now);
        List<CompletableFuture<Verdict>> verdicts = selecting.stream()
                .map(guard -> prober.ask(guard, subject)
                        .thenApply(load -> Verdict.of(guard, load, subject.host(), firstAttempt, now)))
                .toList();
        return CompletableFuture.allOf(verdicts.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> Verdict.strictest(
                        verdicts.stream().map(CompletableFuture::join).toList()))
                .thenCompose(verdict -> act(subject.pod(), verdict, dryRun, now));
    }

    /** Marks only when denying: a write to the pod makes the API server start an allowed DELETE again. */
    private CompletableFuture<Reply> act(PodInfo pod, Verdict verdict, boolean dryRun, Instant now) {
        String message = "pod " + pod.ref().key() + " " + verdict.message();
        if (!dryRun) {
            meters.counter(
                            "plimsoll.guard.verdicts",
                            "reason",
                            Ascii.toLowerCase(verdict.reason().name()))
                    .increment();
        }
        if (verdict.reason() == Verdict.Reason.IDLE) {
            return allow();
        }
        if (verdict.allows()) {
            if (!dryRun) {
                events.holds(NAME, new Events.Event(pod.ref(), pod.uid(), true, "ReleasedBeforeIdle", message));
            }
            return CompletableFuture.completedFuture(Reply.allow().withWarning(message));
        }
        String denial = message + ". To skip the wait, annotate the pod " + Subject.SKIP + "=true";
        Plan marking = dryRun ? Plan.EMPTY : Mark.afterDenial(pod, options.forgetAfter(), now);
        if (marking.isEmpty()) {
            return CompletableFuture.completedFuture(Reply.retryLater(denial));
        }
        if (Mark.on(pod, options.forgetAfter(), now).isEmpty()) {
            events.happened(NAME, new Events.Event(pod.ref(), pod.uid(), false, "DeletionDelayed", message));
        }
        return mark(marking).thenApply(trouble -> Reply.retryLater(denial + trouble));
    }

    /** Gives a sentence if the mark was refused. A slow write goes on after the denial has been sent. */
    private CompletableFuture<String> mark(Plan marking) {
        return CompletableFuture.supplyAsync(() -> writer.ensureOnAnyReplica(NAME, marking, Api.TIMEOUT), markers)
                .handle((outcomes, failure) ->
                        failure == null && outcomes.get(0).result() == Outcome.Result.FAILED
                                ? ". The attempt could not be recorded on the pod, so it does not count towards the wait: "
                                        + outcomes.get(0).problem()
                                : "")
                .completeOnTimeout("", MARK_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private static CompletableFuture<Reply> allow() {
        return CompletableFuture.completedFuture(Reply.allow());
    }

    @PreDestroy
    void close() {
        markers.shutdownNow();
    }
}
