package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import dev.plimsoll.api.sveltos.Classifier;
import dev.plimsoll.api.sveltos.EventSource;
import dev.plimsoll.api.sveltos.HealthCheck;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.feature.evaluation.result.ReportSize;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A compiled policy. It remembers its last run to shorten the next, so only one thread may evaluate it at a time. */
public abstract sealed class CompiledPolicy permits ClassifierPolicy, HealthCheckPolicy, EventSourcePolicy {
    private static final List<String> RETIRED_FIELDS = List.of("deployedResourceConstraints", "kind", "script");

    private static final int LARGEST_SPEC = 512 << 10;
    private static final int COMPILED_BYTES_PER_CHARACTER = 8;
    private static final int MOST_OBJECTS = 250_000;

    private final Compilation compilation;
    private final List<ObjectSelector> selectors;

    CompiledPolicy(Compilation compilation, List<ObjectSelector> selectors) {
        this.compilation = compilation;
        this.selectors = selectors;
    }

    /** Throws a {@link PolicyException} if the spec can never give a result. */
    public static CompiledPolicy compile(PolicyKind kind, JsonNode spec, PolicySettings settings) {
        // Ignoring one of these would make the policy match everything, or nothing.
        RETIRED_FIELDS.stream().filter(spec::has).findFirst().ifPresent(field -> {
            throw new PolicyException(
                    "spec." + field, "is from an early v1alpha1; rewrite the policy with resourceSelectors");
        });
        int size = spec.toString().length();
        if (size > LARGEST_SPEC) {
            throw new PolicyException("spec", "has " + size + " characters, over the limit of " + LARGEST_SPEC);
        }
        Compilation compilation = new Compilation(kind, settings);
        compilation.count((long) size * COMPILED_BYTES_PER_CHARACTER);
        try {
            return switch (kind) {
                case CLASSIFIER -> new ClassifierPolicy(compilation.bind(spec, Classifier.Spec.class), compilation);
                case HEALTH_CHECK -> new HealthCheckPolicy(compilation.bind(spec, HealthCheck.Spec.class), compilation);
                case EVENT_SOURCE -> new EventSourcePolicy(compilation.bind(spec, EventSource.Spec.class), compilation);
            };
        } catch (BadInputException e) {
            String message = String.valueOf(e.getMessage());
            if (e.getCause() instanceof InvalidFormatException misfit
                    && misfit.getTargetType().isEnum()) {
                List<String> words = Stream.of(misfit.getTargetType().getEnumConstants())
                        .map(word -> Json.MAPPER.convertValue(word, String.class))
                        .toList();
                message = message.substring(0, message.indexOf(": ")) + ": must be one of " + String.join(", ", words);
            }
            throw new PolicyException(new PolicyProblem(message, message));
        }
    }

    /** Throws a {@link PolicyException} if a script fails, and whatever the input throws. */
    public abstract PolicyResult evaluate(PolicyInput input);

    public final List<ObjectSelector> selectors() {
        return selectors;
    }

    public boolean needsVersion() {
        return false;
    }

    /** Whether an evaluation on that version gets as far as its selectors. */
    public boolean selectsOn(KubernetesVersion version) {
        return true;
    }

    /** What is wrong but does not stop it, as found so far. */
    public final List<PolicyProblem> warnings() {
        return compilation.warnings();
    }

    /** An estimate of the memory that it keeps between evaluations, without its result. */
    public final long bytes() {
        return compilation.bytes()
                + selectors.stream().mapToLong(ObjectSelector::rememberedBytes).sum();
    }

    final ReportSize newReportSize() {
        return new ReportSize(compilation.settings().maxReportSize());
    }

    /** Each selector's objects. All are fetched first, so that no script runs for a policy that must wait. */
    final List<List<CachedObject>> selectEach(PolicyInput input) {
        List<List<CachedObject>> objects = new ArrayList<>();
        int count = 0;
        for (ObjectSelector selector : selectors) {
            List<CachedObject> considered = input.objects().apply(selector).stream()
                    .filter(selector::considers)
                    .toList();
            count += considered.size();
            if (count > MOST_OBJECTS) {
                throw new PolicyException(
                        selector.field(), "takes the policy over the limit of " + MOST_OBJECTS + " objects");
            }
            objects.add(considered);
        }
        return IntStream.range(0, selectors.size())
                .mapToObj(i -> selectors.get(i).select(objects.get(i)))
                .toList();
    }

    final List<CachedObject> selectAll(PolicyInput input) {
        return selectEach(input).stream().flatMap(List::stream).toList();
    }
}
