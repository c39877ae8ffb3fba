package dev.plimsoll.feature.guard;

import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.Features;
import dev.plimsoll.feature.guard.explain.GuardExplainer;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.write.Uninstaller;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Delays the deletion of a pod that still has work. */
public final class GuardFeature implements Feature {
    public static final String NAME = "guard";

    private final GuardOptions options = new GuardOptions();

    @Produces
    @Singleton
    static GuardOptions parsedOptions(Features features) {
        return features.get(GuardFeature.class).options;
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
        return List.of(DeletionGuard.TYPE);
    }

    @Override
    public List<String> rights() {
        return List.of("guard.yaml");
    }

    @Override
    public Set<Service> needs() {
        return Set.of(Service.ADMISSION, Service.BRAKE);
    }

    @Override
    public List<Uninstaller> uninstallers() {
        return List.of(new EvictionPolicyUninstaller(), new GuardUninstaller());
    }

    @Override
    public Optional<Class<? extends Explainer>> explainer() {
        return Optional.of(GuardExplainer.class);
    }
}
