package dev.plimsoll.applyset.verbs;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Retry;
import dev.plimsoll.runtime.write.Precondition;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Bounded waits. Each throws a {@link PlanException} that says what was still missing. */
public record Waits(Api api, Duration limit) {
    private static final Backoff PAUSES = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(1));

    /** All are looked at in every round, so the first to fail ends the wait. {@code news} hears of each change. */
    public void untilReady(List<ObjectRef> objects, Consumer<String> news) {
        untilReady(objects, new JobHistory(api, ""), news);
    }

    /** The same, where Jobs may have removed themselves since {@code jobs} was started. */
    public void untilReady(List<ObjectRef> objects, JobHistory jobs, Consumer<String> news) {
        Set<ObjectRef> pending = new LinkedHashSet<>(objects);
        Map<ObjectRef, String> said = new HashMap<>();
        poll(() -> {
            for (ObjectRef ref : List.copyOf(pending)) {
                Readiness now = JobHistory.covers(ref)
                        ? jobs.readiness(ref)
                        : api.find(ref)
                                .map(object -> Readiness.of(ref.type(), object))
                                .orElse(Readiness.waiting("it does not exist"));
                if (now.state() == Readiness.State.FAILED) {
                    throw new PlanException(ref + " failed: " + now.detail());
                }
                boolean ready = now.state() == Readiness.State.READY;
                if (ready) {
                    pending.remove(ref);
                }
                String last = said.put(ref, now.detail());
                if (last == null ? !ready : !last.equals(now.detail())) {
                    news.accept(ref + ": " + now.detail());
                }
            }
            return pending.stream().map(ref -> ref + " (" + said.get(ref) + ")").toList();
        });
    }

    /** Each object with its UID, if that is known: a namesake that has taken its place does not count. */
    public void untilGone(Map<ObjectRef, String> uids) {
        Map<ObjectRef, String> pending = new LinkedHashMap<>(uids);
        poll(() -> {
            List<String> left = new ArrayList<>();
            for (ObjectRef ref : List.copyOf(pending.keySet())) {
                String uid = requireNonNull(pending.get(ref));
                api.find(ref)
                        .filter(object ->
                                uid.isEmpty() || Precondition.of(object).uid().equals(uid))
                        .map(object -> object.at("/metadata/finalizers"))
                        .ifPresentOrElse(
                                finalizers -> left.add(ref + " to go"
                                        + (finalizers.isEmpty() ? "" : " (finalizers " + finalizers + ")")),
                                () -> pending.remove(ref));
            }
            return left;
        });
    }

    private void poll(Supplier<List<String>> outstanding) {
        List<String> left = new Retry(PAUSES, limit).until(() -> despiteAnOutage(outstanding), List::isEmpty);
        if (!left.isEmpty()) {
            throw new PlanException("timed out after " + Durations.format(limit) + " waiting for " + Names.few(left));
        }
    }

    private static List<String> despiteAnOutage(Supplier<List<String>> outstanding) {
        try {
            return outstanding.get();
        } catch (ApiException e) {
            if (e.code() > 0 && e.code() < 500) {
                throw e;
            }
            return List.of("the API server (" + e.getMessage() + ")");
        }
    }
}
