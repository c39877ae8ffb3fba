package dev.plimsoll.applyset.verbs;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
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
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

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

    /** Given a UID, a namesake that has taken the place of that object does not count. */
    public void untilGone(ObjectRef ref, String uid) {
        untilGone(Map.of(ref, uid));
    }

    /** Several objects, each with its UID, within one limit. */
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
        long start = System.nanoTime();
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            List<String> left;
            try {
                left = outstanding.get();
            } catch (ApiException e) {
                if (e.code() > 0 && e.code() < 500) {
                    throw e;
                }
                left = List.of("the API server (" + e.getMessage() + ")");
            }
            if (left.isEmpty()) {
                return;
            }
            if (System.nanoTime() - start >= limit.toNanos()) {
                throw new PlanException(
                        "timed out after " + Durations.format(limit) + " waiting for " + Names.few(left));
            }
            pause(Duration.ofMillis(pause));
        }
    }

    public static void pause(Duration length) {
        try {
            Thread.sleep(length.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new PlanException("interrupted while waiting", e);
        }
    }
}
