package dev.plimsoll.feature.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.api.sveltos.Classifier;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.model.text.Json;
import java.util.List;
import java.util.Optional;

/** A Classifier: the version first, then the objects. */
final class ClassifierPolicy extends CompiledPolicy {
    private static final String OBJECTS = "spec.deployedResourceConstraint";

    private final List<VersionRange> versions;
    private final Optional<ListScript> aggregate;

    ClassifierPolicy(Classifier.Spec spec, Compilation compilation) {
        super(compilation, compilation.selectors(constraint(spec).resourceSelectors(), OBJECTS + ".resourceSelectors"));
        versions = SpecFields.each(
                spec.kubernetesVersionConstraints(), "spec.kubernetesVersionConstraints", VersionRange::of);
        aggregate = compilation
                .script(constraint(spec).aggregatedClassification(), OBJECTS + ".aggregatedClassification")
                .map(script -> new ListScript(
                        script,
                        (objects, returned) -> result(returned.flag("matching"), "aggregatedClassification says so")));
    }

    private static Classifier.ResourceConstraint constraint(Classifier.Spec spec) {
        return requireNonNullElse(spec.deployedResourceConstraint(), new Classifier.ResourceConstraint(null, null));
    }

    @Override
    public boolean needsVersion() {
        return !versions.isEmpty();
    }

    @Override
    public boolean selectsOn(KubernetesVersion version) {
        return versions.stream().allMatch(constraint -> constraint.holds(version));
    }

    @Override
    public PolicyResult evaluate(PolicyInput input) {
        for (VersionRange constraint : versions) {
            KubernetesVersion version = input.version().get();
            if (!constraint.holds(version)) {
                return result(false, "Kubernetes " + version + " is not " + constraint.text());
            }
        }
        if (aggregate.isPresent()) {
            return aggregate.get().run(selectAll(input));
        }
        int empty = selectEach(input).indexOf(List.<CachedObject>of());
        return empty < 0
                ? result(true, "every constraint holds")
                : result(
                        false,
                        "resourceSelectors[" + empty + "] selects "
                                + selectors().get(empty).nothing());
    }

    private static PolicyResult result(boolean matches, String why) {
        return new PolicyResult(
                Json.object().put("match", matches).toString(),
                (matches ? "matches: " : "does not match: ") + why,
                matches,
                List.of(),
                false);
    }
}
