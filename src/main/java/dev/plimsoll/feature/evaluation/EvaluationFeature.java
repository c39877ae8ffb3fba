package dev.plimsoll.feature.evaluation;

import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.Features;
import dev.plimsoll.feature.evaluation.explain.EvaluationExplainer;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.evaluation.report.EvaluationUninstaller;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.write.Uninstaller;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Classifies the cluster, checks its health and finds events. */
public final class EvaluationFeature implements Feature {
    public static final String NAME = "evaluation";

    /** Evaluating Classifiers, even while the other kinds are left alone. */
    public static final Service CLASSIFIERS = new Service("Classifiers", List.of("evaluation.yaml"));

    private final EvaluationOptions options = new EvaluationOptions();

    @Produces
    @Singleton
    static EvaluationOptions parsedOptions(Features features) {
        return features.get(EvaluationFeature.class).options;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Object> options() {
        return List.of(options);
    }

    @Override
    public void validate(Settings settings) {
        options.validate();
    }

    @Override
    public List<ResourceType> kinds() {
        return Stream.of(PolicyKind.values()).map(PolicyKind::type).toList();
    }

    @Override
    public Set<Service> needs() {
        return Set.of(CLASSIFIERS);
    }

    @Override
    public List<Uninstaller> uninstallers() {
        return List.of(new EvaluationUninstaller());
    }

    @Override
    public Optional<Class<? extends Explainer>> explainer() {
        return Optional.of(EvaluationExplainer.class);
    }
}
