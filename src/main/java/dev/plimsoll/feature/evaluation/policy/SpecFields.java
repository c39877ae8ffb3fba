package dev.plimsoll.feature.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Checks on a spec that the schema does not make, or that policies from files have not been through. */
final class SpecFields {
    private static final int LONGEST_LIST = 256;

    private SpecFields() {}

    static <T> T required(@Nullable T value, String field) {
        if (value == null || value.equals("")) {
            throw new PolicyException(field, "is required");
        }
        return value;
    }

    /** Reads each item of an optional list, giving it its own path. */
    static <T, R> List<R> each(@Nullable List<T> items, String field, BiFunction<T, String, R> read) {
        if (items != null && items.size() > LONGEST_LIST) {
            throw new PolicyException(field, "has " + items.size() + " items, over the limit of " + LONGEST_LIST);
        }
        List<R> results = new ArrayList<>();
        for (T item : requireNonNullElse(items, List.<T>of())) {
            String at = field + "[" + results.size() + "]";
            results.add(read.apply(required(item, at), at));
        }
        return List.copyOf(results);
    }

    /** The fields that were written but that binding dropped. */
    static List<String> unknown(JsonNode written, JsonNode bound, String field) {
        List<String> unknown = new ArrayList<>();
        written.forEachEntry((key, value) -> {
            if (bound.has(key)) {
                unknown.addAll(unknown(value, bound.path(key), field + "." + key));
            } else if (!value.isNull()) {
                unknown.add(field + "." + key);
            }
        });
        for (int i = 0; written.isArray() && i < written.size(); i++) {
            unknown.addAll(unknown(written.path(i), bound.path(i), field + "[" + i + "]"));
        }
        return unknown;
    }
}
