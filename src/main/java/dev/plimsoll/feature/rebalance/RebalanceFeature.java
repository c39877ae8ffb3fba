package dev.plimsoll.feature.rebalance;

import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.Section;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.Features;
import dev.plimsoll.feature.placement.PlacementFeature;
import dev.plimsoll.feature.rebalance.explain.RebalanceExplainer;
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

/** Moves pods off nodes that stay hot. */
public final class RebalanceFeature implements Feature {
    public static final String NAME = "rebalance";

    private final RebalanceOptions options = new RebalanceOptions();

    @Produces
    @Singleton
    static RebalanceOptions parsedOptions(Features features) {
        return features.get(RebalanceFeature.class).options;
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
        return List.of(Rebalancer.TYPE);
    }

    @Override
    public List<String> rights() {
        return List.of("rebalance.yaml");
    }

    @Override
    public Set<Service> needs() {
        return Set.of(
                PlacementFeature.POLICIES, PlacementFeature.CALLERS, Service.TELEMETRY, Service.TAINTS, Service.BRAKE);
    }

    @Override
    public List<Uninstaller> uninstallers() {
        return List.of(new RebalanceUninstaller());
    }

    @Override
    public Optional<Class<? extends Explainer>> explainer() {
        return Optional.of(RebalanceExplainer.class);
    }

    @Override
    public List<Section> sections(NodeExplanation node) {
        return List.of(Section.of(
                Section.Topic.EVICTION,
                "Rebalancing",
                "no Rebalancer is at work",
                node.rebalancing().stream().map(List::of)));
    }

    @Override
    public List<Section> sections(PodExplanation pod, int mostNodes) {
        return List.of(Section.of(Section.Topic.EVICTION, "Rebalancing", "", Stream.of(List.of(pod.rebalancing()))));
    }
}
