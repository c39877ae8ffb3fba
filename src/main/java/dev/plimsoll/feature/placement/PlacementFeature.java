package dev.plimsoll.feature.placement;

import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.Previewer;
import dev.plimsoll.explanation.Section;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.Features;
import dev.plimsoll.feature.placement.explain.PlacementExplainer;
import dev.plimsoll.feature.placement.explain.PlacementText;
import dev.plimsoll.feature.placement.explain.PolicyPreviewer;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.write.Uninstaller;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps pods off hot nodes, and labels nodes by metric. */
public final class PlacementFeature implements Feature {
    public static final String NAME = "placement";

    /** Reading TASPolicies and enforcing their labels and taint, without the extender. */
    public static final Service POLICIES = new Service("TASPolicies", List.of("placement.yaml"));

    /** Recording which schedulers call the extender, for a feature that must know where an evicted pod would go. */
    public static final Service CALLERS = new Service("extender callers", List.of());

    private final PlacementOptions options = new PlacementOptions();

    @Produces
    @Singleton
    static PlacementOptions parsedOptions(Features features) {
        return features.get(PlacementFeature.class).options;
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
        return List.of(TasPolicy.TYPE);
    }

    @Override
    public Set<Service> needs() {
        return Set.of(POLICIES, Service.TELEMETRY, Service.TAINTS);
    }

    @Override
    public List<Uninstaller> uninstallers() {
        return List.of(new PlacementUninstaller());
    }

    @Override
    public Optional<Class<? extends Explainer>> explainer() {
        return Optional.of(PlacementExplainer.class);
    }

    @Override
    public Map<ResourceType, Class<? extends Previewer>> previewers() {
        return Map.of(TasPolicy.TYPE, PolicyPreviewer.class);
    }

    @Override
    public List<Section> sections(NodeExplanation node) {
        return List.of(PlacementText.policies(node));
    }

    @Override
    public List<Section> sections(PodExplanation pod, int mostNodes) {
        return pod.nodes().isEmpty() ? List.of() : List.of(PlacementText.candidates(pod, mostNodes));
    }
}
