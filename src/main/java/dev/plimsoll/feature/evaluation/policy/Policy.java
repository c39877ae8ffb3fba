package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.api.sveltos.Classifier;
import dev.plimsoll.api.sveltos.EventSource;
import dev.plimsoll.api.sveltos.HealthCheck;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.Problem;
import dev.plimsoll.feature.evaluation.result.ReportSize;
import dev.plimsoll.feature.evaluation.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A compiled policy. It remembers its last run to shorten the next, so only one thread may evaluate it at a time. */
public abstract sealed class Policy permits ClassifierPolicy, HealthCheckPolicy, EventSourcePolicy {
    private static final List<String> RETIRED_FIELDS = List.of("deployedResourceConstraints", "kind", "script");

    private static final int LARGEST_SPEC = 512 << 10;
    private static final int COMPILED_BYTES_PER_CHARACTER = 8;
    private static final int MOST_OBJECTS = 250_000;

    private final Compiler compiler;
    private final List<Selector> selectors;

    Policy(Compiler compiler, List<Selector> selectors) {
        this.compiler = compiler;
        this.selectors = selectors;
    }

    /** Throws a {@link PolicyException} if the spec can never give a result. */
    public static Policy compile(PolicyKind kind, JsonNode spec, PolicySettings settings) {
        // Ignoring one of these would make the policy match everything, or nothing.
        RETIRED_FIELDS.stream().filter(spec::has).findFirst().ifPresent(field -> {
            throw new PolicyException(
                    "spec." + field, "is from an early v1alpha1; rewrite the policy with resourceSelectors");
        });
        int size = spec.toString().length();
        if (size > LARGEST_SPEC) {
            throw new PolicyException("spec", "has " + size + " characters, over the limit of " + LARGEST_SPEC);
        }
        Compiler compiler = new Compiler(kind, settings);
        compiler.count((long) size * COMPILED_BYTES_PER_CHARACTER);
        return switch (kind) {
            case CLASSIFIER -> new ClassifierPolicy(compiler.bind(spec, Classifier.Spec.class), compiler);
            case HEALTH_CHECK -> new HealthCheckPolicy(compiler.bind(spec, HealthCheck.Spec.class), compiler);
            case EVENT_SOURCE -> new EventSourcePolicy(compiler.bind(spec, EventSource.Spec.class), compiler);
        };
    }

    /** Throws a {@link PolicyException} if a script fails, and whatever the inventory throws. */
    public abstract Result evaluate(Inventory inventory);

    public final List<Selector> selectors() {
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
    public final List<Problem> warnings() {
        return compiler.warnings();
    }

    /** An estimate of the memory that it keeps between evaluations, without its result. */
    public final long bytes() {
        return compiler.bytes()
                + selectors.stream().mapToLong(Selector::rememberedBytes).sum();
    }

    final ReportSize newReportSize() {
        return new ReportSize(compiler.settings().maxReportSize());
    }

    /** Each selector's objects. All are fetched first, so that no script runs for a policy that must wait. */
    final List<List<Candidate>> selectEach(Inventory inventory) {
        List<List<Candidate>> objects = new ArrayList<>();
        int count = 0;
        for (Selector selector : selectors) {
            List<Candidate> considered = inventory.objects(selector).stream()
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

    final List<Candidate> selectAll(Inventory inventory) {
        return selectEach(inventory).stream().flatMap(List::stream).toList();
    }
}
