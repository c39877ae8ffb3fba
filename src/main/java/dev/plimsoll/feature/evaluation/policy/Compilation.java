package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.plimsoll.api.sveltos.ResourceSelector;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.model.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** What the parts of one policy share: its settings, its size, and the warnings, at most one for each field. */
final class Compilation {
    private static final int MOST_WARNINGS = 20;
    private static final long MOST_BYTES = 8 << 20;

    private final PolicyKind kind;
    private final PolicySettings settings;
    private final Map<String, PolicyProblem> warnings = new ConcurrentSkipListMap<>();
    private long bytes;

    Compilation(PolicyKind kind, PolicySettings settings) {
        this.kind = kind;
        this.settings = settings;
    }

    <T> T bind(JsonNode spec, Class<T> type) {
        T bound = Json.bind(spec, type, "spec");
        SpecFields.unknown(spec, Json.tree(bound), "spec")
                .forEach(field -> warn(field, "is not a field of a " + kind + ", and is ignored"));
        return bound;
    }

    List<ObjectSelector> selectors(@Nullable List<ResourceSelector> specs, String field) {
        return SpecFields.each(
                specs, field, (spec, at) -> new ObjectSelector(spec, at, kind == PolicyKind.CLASSIFIER, this));
    }

    Optional<LuaField> script(@Nullable String source, String field) {
        return Strings.isNullOrEmpty(source) ? Optional.empty() : Optional.of(new LuaField(field, source, settings));
    }

    PolicySettings settings() {
        return settings;
    }

    /** Adds to the memory that the compiled policy takes. */
    void count(long more) {
        bytes += more;
        if (bytes > MOST_BYTES) {
            throw new PolicyException(
                    "spec", "its scripts and rules take over " + (MOST_BYTES >> 20) + "Mi when compiled");
        }
    }

    long bytes() {
        return bytes;
    }

    /** The warning must hold nothing that was read from an object. */
    void warn(String field, String warning) {
        warn(field, PolicyProblem.of(field, warning));
    }

    void warn(String field, PolicyProblem warning) {
        if (warnings.size() < MOST_WARNINGS) {
            warnings.putIfAbsent(field, warning);
        }
    }

    List<PolicyProblem> warnings() {
        return List.copyOf(warnings.values());
    }
}
