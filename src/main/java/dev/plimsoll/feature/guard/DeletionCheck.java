package dev.plimsoll.feature.guard;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The steps that both webhooks take to decide whether a pod may go. They write nothing, and each has a time limit. */
@ApplicationScoped
class DeletionCheck {
    private static final Duration SPARE_TIME = Duration.ofSeconds(3);

    private final Guards guards;
    private final Subjects subjects;
    private final Prober prober;
    private final GuardOptions options;

    DeletionCheck(Guards guards, Subjects subjects, Prober prober, GuardOptions options) {
        this.guards = guards;
        this.subjects = subjects;
        this.prober = prober;
        this.options = options;
    }

    /** What a webhook's timeout must allow for {@link #find} and {@link #verdict} together. */
    Duration timeout() {
        return Subjects.TIMEOUT.multipliedBy(2).plus(options.probeTimeout()).plus(SPARE_TIME);
    }

    /**
     * The pod, if a guard may hold it. It fails if the pod cannot be looked up.
     *
     * @param uid if not empty, a pod with another UID is not the one that is meant
     */
    CompletableFuture<Optional<Subject>> find(ObjectRef pod, String uid) {
        return subjects.find(pod)
                .thenCompose(found -> found.filter(subject ->
                                (uid.isEmpty() || uid.equals(subject.pod().uid()))
                                        && subject.exemption().isEmpty()
                                        && !guardsOf(subject).isEmpty())
                        .map(subject -> subjects.situate(subject).thenApply(Optional::of))
                        .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())))
                .thenApply(situated ->
                        situated.filter(subject -> subject.exemption().isEmpty()));
    }

    List<Guard> guardsOf(Subject subject) {
        return guards.index().selecting(subject.pod().namespace(), subject.labels(), subject.annotations());
    }

    /** {@code now} if there is no earlier one on record. */
    Instant firstAttempt(PodInfo pod, Instant now) {
        return Mark.on(pod, options.forgetAfter(), now).map(Mark::firstAttempt).orElse(now);
    }

    /**
     * Empty for no guards.
     *
     * @param now taken before the probe, so that a zero read during the settling time is not believed after it
     */
    CompletableFuture<Optional<Verdict>> verdict(Subject subject, List<Guard> selecting, Instant now) {
        Instant firstAttempt = firstAttempt(subject.pod(), now);
        List<CompletableFuture<Verdict>> verdicts = selecting.stream()
                .map(guard -> prober.ask(guard, subject)
                        .thenApply(load -> Verdict.of(guard, load, subject.host(), firstAttempt, now)))
                .toList();
        return CompletableFuture.allOf(verdicts.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> verdicts.isEmpty()
                        ? Optional.empty()
                        : Optional.of(Verdict.strictest(
                                verdicts.stream().map(CompletableFuture::join).toList())));
    }
}
