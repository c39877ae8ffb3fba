package dev.plimsoll.model;

import com.google.common.base.Ascii;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shares equal values among records: the pods of one workload differ in little but their names. */
final class Compact {
    private static final Interner<Object> SHARED = Interners.newWeakInterner();
    private static final List<String> KEPT_ANNOTATIONS = List.of(
            "plimsoll.dev/",
            "katalyst.kubewharf.io/",
            "uniffle.apache.org/",
            "karpenter.sh/",
            "cluster-autoscaler.kubernetes.io/",
            "descheduler.alpha.kubernetes.io/",
            "kubernetes.io/config.mirror");

    /** The API server sets no length for an owner's kind, a scheduler's name or a condition's message. */
    private static final int LONGEST_TEXT = 2048;

    private Compact() {}

    // An interned value equals the given one, so it has the same contract, and callers pass only immutable ones.
    @SuppressWarnings("unchecked")
    static <T> T share(T value) {
        return (T) SHARED.intern(value);
    }

    static String text(@Nullable String value) {
        return value == null ? "" : share(Ascii.truncate(value, LONGEST_TEXT, "..."));
    }

    static Map<String, String> map(@Nullable Map<String, ?> values) {
        return map(values, RecordBudget.ofNodeField());
    }

    static Map<String, String> map(@Nullable Map<String, ?> values, RecordBudget budget) {
        return filtered(values, key -> true, budget);
    }

    static Map<String, String> annotations(@Nullable Map<String, String> values) {
        return annotations(values, RecordBudget.ofNodeField());
    }

    static Map<String, String> annotations(@Nullable Map<String, String> values, RecordBudget budget) {
        return filtered(values, key -> KEPT_ANNOTATIONS.stream().anyMatch(key::contains), budget);
    }

    private static Map<String, String> filtered(
            @Nullable Map<String, ?> values, Predicate<String> keep, RecordBudget budget) {
        if (values == null) {
            return Map.of();
        }
        Map<String, String> kept = new HashMap<>();
        values.forEach((key, value) -> {
            if (keep.test(key)) {
                kept.put(share(key), share(Objects.toString(value, "")));
            }
        });
        return share(Map.copyOf(budget.entries(kept)));
    }

    static <T> List<T> list(@Nullable List<T> values) {
        return values == null ? List.of() : List.copyOf(values);
    }

    static Instant time(@Nullable String rfc3339) {
        return rfc3339 == null ? Instant.EPOCH : Instant.parse(rfc3339);
    }
}
