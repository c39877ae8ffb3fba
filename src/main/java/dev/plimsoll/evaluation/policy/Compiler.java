package dev.plimsoll.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.evaluation.api.ResourceSelector;
import dev.plimsoll.script.ScriptLimits;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** What the parts of one policy share: the limits on scripts, and the warnings, at most one for each field. */
final class Compiler {
    private final PolicyKind kind;
    private final ScriptLimits limits;
    private final Map<String, String> warnings = new ConcurrentSkipListMap<>();

    Compiler(PolicyKind kind, ScriptLimits limits) {
        this.kind = kind;
        this.limits = limits;
    }

    <T> T bind(JsonNode spec, Class<T> type) {
        try {
            T bound = Json.bind(spec, type, "spec");
            Fields.unknown(spec, Json.tree(bound), "spec")
                    .forEach(field -> warn(field, "is not a field of a " + kind + ", and is ignored"));
            return bound;
        } catch (BadInputException e) {
            List<String> parts = Splitter.on(": ").limit(2).splitToList(String.valueOf(e.getMessage()));
            throw new PolicyException(parts.get(0), allowedWords(e.getCause()).orElse(parts.get(parts.size() - 1)));
        }
    }

    private static Optional<String> allowedWords(@Nullable Throwable cause) {
        return cause instanceof InvalidFormatException misfit
                        && misfit.getTargetType().isEnum()
                ? Optional.of("must be one of "
                        + Joiner.on(", ").join(misfit.getTargetType().getEnumConstants()))
                : Optional.empty();
    }

    List<Selector> selectors(@Nullable List<ResourceSelector> specs, String field) {
        return Fields.each(specs, field, (spec, at) -> new Selector(spec, at, kind == PolicyKind.CLASSIFIER, this));
    }

    Optional<Script> script(@Nullable String source, String field) {
        return Script.of(field, source, limits);
    }

    ScriptLimits limits() {
        return limits;
    }

    void warn(String field, String warning) {
        warnings.putIfAbsent(field, field + ": " + warning);
    }

    List<String> warnings() {
        return List.copyOf(warnings.values());
    }
}
