package dev.plimsoll.console;

import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.Features;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Every feature's {@link Explainer}, in the order in which their answers are listed. */
@ApplicationScoped
class Explainers {
    private final Map<Feature, Explainer> byFeature = new LinkedHashMap<>();

    Explainers(Features features, Instance<Explainer> beans) {
        Function<Feature, Explainer> bean = feature -> feature.explainer()
                .<Explainer>map(type -> beans.select(type).get())
                .orElseGet(() -> new Explainer() {});
        features.all().stream()
                .sorted(Comparator.comparingInt(feature -> bean.apply(feature).order()))
                .forEach(feature -> byFeature.put(feature, bean.apply(feature)));
    }

    Collection<Explainer> all() {
        return byFeature.values();
    }

    Map<Feature, Explainer> byFeature() {
        return byFeature;
    }
}
