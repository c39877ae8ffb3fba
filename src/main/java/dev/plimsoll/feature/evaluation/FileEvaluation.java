package dev.plimsoll.feature.evaluation;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.CachedObject;
import dev.plimsoll.feature.evaluation.policy.CompiledPolicy;
import dev.plimsoll.feature.evaluation.policy.KubernetesVersion;
import dev.plimsoll.feature.evaluation.policy.ObjectSelector;
import dev.plimsoll.feature.evaluation.policy.PolicyInput;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.evaluation.policy.PolicySettings;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.script.ScriptLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Policies evaluated against objects from files, as if those were the whole cluster.
 *
 * @param failures one for each policy without a report, naming it
 */
public record FileEvaluation(List<ObjectNode> reports, List<String> failures, List<String> warnings) {
    private static final Set<String> TOP_LEVEL_FIELDS = Set.of("apiVersion", "kind", "metadata", "spec", "status");

    /**
     * Reports are in the order of their policies. Policies are objects too, so one may select another.
     *
     * @param printer gets what scripts print
     */
    public static FileEvaluation of(
            List<Manifest> manifests,
            @Nullable KubernetesVersion version,
            String namespace,
            ScriptLimits limits,
            Consumer<String> printer) {
        FileEvaluation all = new FileEvaluation(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<Manifest> objects = all.withoutRepeats(manifests);
        Map<String, List<CachedObject>> byType = objects.stream()
                .map(manifest -> CachedObject.of(manifest.object()))
                .sorted(CachedObject.LIST_ORDER)
                .collect(groupingBy(object -> object.apiVersion() + " " + object.kind()));
        Set<String> selected = new HashSet<>();
        PolicyInput input = new PolicyInput(
                selector -> {
                    selected.add(type(selector));
                    return byType.getOrDefault(type(selector), List.of());
                },
                () -> required(version));
        for (Manifest manifest : objects) {
            PolicyKind.of(manifest.group(), manifest.kind())
                    .ifPresent(kind -> all.evaluate(kind, manifest, input, namespace, limits, printer));
        }
        objects.stream().filter(manifest -> !selected.contains(type(manifest))).forEach(all::warnIfMeantAsPolicy);
        if (all.reports.isEmpty() && all.failures.isEmpty()) {
            throw new BadInputException("the input has no Classifier, HealthCheck or EventSource of " + PolicyKind.GROUP
                    + (all.warnings.isEmpty() ? "; pass one with -f" : "\n  " + String.join("\n  ", all.warnings)));
        }
        return all;
    }

    private static KubernetesVersion required(@Nullable KubernetesVersion version) {
        if (version == null) {
            throw new PolicyException(
                    "spec.kubernetesVersionConstraints", "needs a version to compare with: pass --kubernetes-version");
        }
        return version;
    }

    private static String type(ObjectSelector selector) {
        return selector.apiVersion() + " " + selector.kind();
    }

    /** A misspelt kind or group would otherwise turn a policy into a mere object without a word. */
    private void warnIfMeantAsPolicy(Manifest manifest) {
        boolean resembles = manifest.group().equals(PolicyKind.GROUP)
                || PolicyKind.of(PolicyKind.GROUP, manifest.kind()).isPresent();
        if (resembles && PolicyKind.of(manifest.group(), manifest.kind()).isEmpty()) {
            warnings.add(manifest.origin() + ": " + type(manifest) + " " + manifest.name()
                    + " is not evaluated: only Classifier, HealthCheck and EventSource of " + PolicyKind.GROUP
                    + " are supported");
        }
    }

    /** A Classifier whose constraints are indented wrongly has none, and so matches every cluster. */
    private void warnOfAStraySpec(ObjectNode policy, String where) {
        policy.forEachEntry((field, value) -> {
            if (!TOP_LEVEL_FIELDS.contains(field)) {
                warnings.add(where + field + ": is ignored, as it is outside spec");
            }
        });
        if (!policy.hasNonNull("spec")) {
            warnings.add(where + "spec: is missing");
        }
    }

    private static String type(Manifest manifest) {
        return manifest.apiVersion() + " " + manifest.kind();
    }

    /** Objects of one name that differ are all kept: dropping one would hide a sample that the user wanted evaluated. */
    private List<Manifest> withoutRepeats(List<Manifest> manifests) {
        Set<ObjectNode> seen = new HashSet<>();
        Map<List<String>, Manifest> named = new HashMap<>();
        List<Manifest> distinct = manifests.stream()
                .filter(manifest -> seen.add(manifest.object()))
                .toList();
        for (Manifest manifest : distinct) {
            Manifest first =
                    named.putIfAbsent(List.of(type(manifest), manifest.namespace(), manifest.name()), manifest);
            if (first != null && !manifest.name().isEmpty()) {
                warnings.add(manifest.origin() + ": " + manifest.kind() + " " + manifest.name() + " is also at "
                        + first.origin() + "; both are used, though a cluster would hold one");
            }
        }
        return distinct;
    }

    private void evaluate(
            PolicyKind kind,
            Manifest manifest,
            PolicyInput input,
            String namespace,
            ScriptLimits limits,
            Consumer<String> printer) {
        PolicyKey id = new PolicyKey(kind, manifest.name());
        String where = manifest.origin() + ": " + id.toString().strip() + ": ";
        try {
            if (id.name().isEmpty()) {
                throw new PolicyException("metadata.name", "is required");
            }
            warnOfAStraySpec(manifest.object(), where);
            CompiledPolicy policy = CompiledPolicy.compile(
                    kind,
                    manifest.object().path("spec"),
                    new PolicySettings(limits, Integer.MAX_VALUE, line -> printer.accept(where + line)));
            if (kind == PolicyKind.HEALTH_CHECK) {
                policy.selectors().stream()
                        .filter(selector -> input.objects().apply(selector).isEmpty())
                        .forEach(selector -> warnings.add(where + selector.field() + ": the input has no "
                                + type(selector) + "; on a cluster that does not serve that kind, the check fails"));
            }
            try {
                reports.add(id.report(namespace, policy.evaluate(input)));
            } finally {
                policy.warnings().forEach(warning -> warnings.add(where + warning.message()));
            }
        } catch (PolicyException e) {
            failures.add(where + e.problem().message());
        }
    }
}
