package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.guard.DeletionTarget;
import dev.plimsoll.decide.guard.DeletionVerdict;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.OutageRules;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Checks deletions and evictions of pods, and marks those that must wait. It fails open; the {@link FallbackWebhook} and
 * the {@link EvictionPolicy} then hold the guarded pods. It is a mutating webhook, so that it runs before those two and
 * can label an Eviction as checked.
 */
@ApplicationScoped
class GuardWebhook implements Webhook {
    static final String NAME = "guard";
    private static final Duration MARK_TIMEOUT = Duration.ofSeconds(2);
    private static final int MARKING_THREADS = 8;

    private final Guards guards;
    private final DeletionCheck check;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final GuardOptions options;
    private final MeterRegistry meters;
    private final ExecutorService markers = Threads.pool("guard-mark", MARKING_THREADS);

    GuardWebhook(
            Guards guards,
            DeletionCheck check,
            Writer writer,
            DecisionStream decisionStream,
            GuardOptions options,
            MeterRegistry meters) {
        this.guards = guards;
        this.check = check;
        this.writer = writer;
        this.decisionStream = decisionStream;
        this.options = options;
        this.meters = meters;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(GuardFeature.NAME);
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
        return Registration.mutating(NAME)
                .on(ResourceType.POD, "", "DELETE")
                .on(ResourceType.POD, "eviction", "CREATE")
                .inNamespaces(guards.namespaces())
                .when("not-a-kubelet", OutageRules.NOT_A_KUBELET)
                .when(
                        "running-pod-or-eviction",
                        "request.operation != 'DELETE' || (" + OutageRules.mayBeHeld("oldObject") + ")")
                .timeout(check.timeout().plus(MARK_TIMEOUT))
                .writing();
    }

    @Override
    public List<ObjectRef> madeAtRunTime() {
        return EvictionPolicy.OBJECTS;
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        if (!guards.watch().loaded()) {
            // Not checked, and so left to the outage rules.
            return allow();
        }
        return decide(review)
                .thenApply(reply -> reply.allowed() && review.subresource().equals("eviction")
                        ? reply.withPatch(review.object(), EvictionPolicy.checked(review.object()))
                        : reply);
    }

    private CompletableFuture<Reply> decide(Review review) {
        JsonNode deleted = review.oldObject().path("metadata");
        // A deletecollection names each pod only in its old object.
        String name = review.name().isEmpty() ? deleted.path("name").asText("") : review.name();
        // An eviction does not show its pod's labels, so any guard may apply.
        List<Guard> candidates = guards.index().in(review.namespace()).stream()
                .filter(guard -> !deleted.has("resourceVersion")
                        || guard.selects(
                                Json.strings(deleted.path("labels")), Json.strings(deleted.path("annotations"))))
                .toList();
        if (name.isEmpty() || candidates.isEmpty()) {
            return allow();
        }
        ObjectRef pod = ResourceType.POD.named(review.namespace(), name);
        // An eviction meant for an earlier pod of this name fails by itself, and must not start this one's timers.
        String uid = review.object().at("/deleteOptions/preconditions/uid").asText("");
        var checking = check.run(pod, uid, (guard, waited) -> true);
        return checking.handle((checked, failure) -> failure != null)
                .thenCompose(failed -> failed
                        ? notLookedUp(pod, candidates)
                        : checking.join()
                                .map(found -> act(found, review.dryRun()))
                                .orElseGet(GuardWebhook::allow));
    }

    /** A pod that cannot be looked up is of unknown load. */
    private static CompletableFuture<Reply> notLookedUp(ObjectRef pod, List<Guard> candidates) {
        return candidates.stream().anyMatch(Guard::holdsUnknown)
                ? CompletableFuture.completedFuture(Reply.retryLater("pod " + pod.key()
                        + " may be busy: Plimsoll could not look it up in the API server. Try again"))
                : allow();
    }

    /** Marks only when denying: a write to the pod makes the API server start an allowed DELETE again. */
    private CompletableFuture<Reply> act(DeletionCheck.Checked checked, boolean dryRun) {
        PodInfo pod = checked.pod();
        DeletionVerdict verdict = checked.verdict();
        String message = "pod " + pod.ref().key() + " " + verdict.message();
        if (!dryRun) {
            meters.counter(
                            "plimsoll.guard.verdicts",
                            "reason",
                            Ascii.toLowerCase(verdict.kind().name()))
                    .increment();
        }
        if (verdict.kind() == DeletionVerdict.Kind.IDLE) {
            return allow();
        }
        if (verdict.allows()) {
            if (!dryRun) {
                decisionStream.holds(NAME, new Reason(pod.ref(), pod.uid(), true, "ReleasedBeforeIdle", message));
            }
            return CompletableFuture.completedFuture(Reply.allow().withWarning(message));
        }
        String denial = message + ". " + DeletionTarget.HOW_TO_SKIP;
        Optional<ObjectNode> patch = DrainingMark.patchAfterDenial(pod, options.forgetAfter(), checked.now());
        if (dryRun || patch.isEmpty()) {
            return CompletableFuture.completedFuture(Reply.retryLater(denial));
        }
        boolean first =
                DrainingMark.on(pod, options.forgetAfter(), checked.now()).isEmpty();
        if (first) {
            decisionStream.happened(NAME, new Reason(pod.ref(), pod.uid(), false, "DeletionDelayed", message));
        }
        String why = first ? "mark it as draining" : "note another attempt to delete it";
        // With no resourceVersion, so that parallel attempts and the kubelet's own writes cannot make it conflict.
        return mark(Plan.of(new Step.Patch(pod.ref(), "", Precondition.uid(pod.uid()), patch.get(), why)))
                .thenApply(trouble -> Reply.retryLater(denial + trouble));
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
