package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.admission.InstalledOwner;
import dev.plimsoll.admission.Reachability;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardIndex;
import dev.plimsoll.decide.guard.OutageRules;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Writer;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Keeps the {@link EvictionPolicy} stored, and knows for which guards both it and the {@link FallbackWebhook} apply. */
@Singleton
final class OutageRulesKeeper {
    /** An API server reloads its admission policies once a second. */
    private static final Duration RELOAD = Duration.ofSeconds(2);

    private final Map<ObjectRef, Watch<ObjectNode>> stored = new HashMap<>();
    private final InstalledOwner owner;
    private final Admission admission;
    private final FallbackWebhook fallback;
    private final Writer writer;
    private Runnable wake = () -> {};
    private Map<String, Instant> storedSince = Map.of();
    private String refusal = "";

    OutageRulesKeeper(Watches watches, Admission admission, FallbackWebhook fallback, Writer writer) {
        this.admission = admission;
        this.fallback = fallback;
        this.writer = writer;
        owner = new InstalledOwner(watches, "plimsoll-guard");
        EvictionPolicy.OBJECTS.forEach(
                ref -> stored.put(ref, watches.prepare(ref.type(), Watches.Scope.only(ref), object -> object)));
    }

    void start(Runnable onChange) {
        wake = onChange;
        owner.start(onChange);
        stored.values().forEach(watch -> watch.onChange(onChange).start());
    }

    void reconcile(GuardIndex index, Instant now) {
        if (!owner.known() || !stored.values().stream().allMatch(Watch::current)) {
            return;
        }
        OutageRules rules = index.outageRules();
        Plan plan = EvictionPolicy.plan(
                rules,
                ref -> Optional.ofNullable(stored.get(ref)).flatMap(watch -> watch.get(ref.key())),
                owner.references());
        for (Outcome outcome : writer.ensure(GuardWebhook.NAME, plan)) {
            ApiException error = outcome.error();
            if (outcome.result() == Outcome.Result.FAILED && error != null && error.code() != 0) {
                // The server's own words may quote the policy, and with it other tenants' selectors.
                refusal = outcome.step().target() + " was refused with HTTP " + error.code() + "; see Plimsoll's log";
            }
        }
        if (!plan.isEmpty()) {
            return;
        }
        refusal = "";
        if (rules.namespaces().isEmpty()
                || fallback.registration(rules)
                        .equals(admission.reachability(FallbackWebhook.NAME).inForce())) {
            noteStored(index, now);
        }
    }

    private void noteStored(GuardIndex index, Instant now) {
        Map<String, Instant> since = new HashMap<>();
        index.revisions().forEach(revision -> since.put(revision, storedSince.getOrDefault(revision, now)));
        if (!storedSince.keySet().containsAll(since.keySet())) {
            CompletableFuture.delayedExecutor(RELOAD.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(wake);
        }
        storedSince = since;
    }

    /** Whether the API server would now treat an outage as this revision of the guard says. */
    boolean follows(Parsed<Guard> guard, Instant now) {
        Instant since = storedSince.get(guard.revision());
        return since != null && !now.isBefore(since.plus(RELOAD));
    }

    /** Why no pod would be held in an outage; else empty. */
    String problem() {
        Reachability webhook = admission.reachability(FallbackWebhook.NAME);
        if (webhook.state() == Reachability.State.BROKEN) {
            return webhook.message();
        }
        return stored.values().stream()
                .filter(watch -> watch.state() == Watch.State.FORBIDDEN)
                .map(Watch::problem)
                .sorted()
                .findFirst()
                .orElse(refusal);
    }
}
