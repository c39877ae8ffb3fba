package dev.plimsoll.feature.overcommit;

import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.Previewer;
import dev.plimsoll.explanation.Section;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.Features;
import dev.plimsoll.feature.overcommit.explain.ConfigPreviewer;
import dev.plimsoll.feature.overcommit.explain.OvercommitExplainer;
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

/** Lets nodes advertise more CPU and memory than they have, following their load. */
public final class OvercommitFeature implements Feature {
    public static final String NAME = "overcommit";

    private final OvercommitOptions options = new OvercommitOptions();

    @Produces
    @Singleton
    static OvercommitOptions parsedOptions(Features features) {
        return features.get(OvercommitFeature.class).options;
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
        options.validate(settings);
    }

    @Override
    public List<ResourceType> kinds() {
        return List.of(NodeOvercommitConfig.TYPE);
    }

    @Override
    public List<String> rights() {
        return List.of("overcommit.yaml");
    }

    @Override
    public Set<Service> needs() {
        return Set.of(Service.TELEMETRY, Service.HISTORY, Service.TAINTS, Service.ADMISSION, Service.BRAKE);
    }

    @Override
    public List<Uninstaller> uninstallers() {
        return List.of(new OvercommitUninstaller());
    }

    @Override
    public Optional<Class<? extends Explainer>> explainer() {
        return Optional.of(OvercommitExplainer.class);
    }

    @Override
    public Map<ResourceType, Class<? extends Previewer>> previewers() {
        return Map.of(NodeOvercommitConfig.TYPE, ConfigPreviewer.class);
    }

    @Override
    public List<Section> sections(NodeExplanation node) {
        return List.of(Section.of(
                Section.Topic.SIZE,
                "Overcommit",
                "no NodeOvercommitConfig is in force here",
                node.ratios().stream().map(ratio -> List.of(ratio.explanation(), "limit: " + ratio.limit()))));
    }
}
