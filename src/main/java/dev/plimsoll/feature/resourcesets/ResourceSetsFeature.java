package dev.plimsoll.feature.resourcesets;

import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.feature.evaluation.EvaluationFeature;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.List;
import java.util.Set;

/** Keeps sets of objects applied, each as a service account of its own. */
public final class ResourceSetsFeature implements Feature {
    public static final String NAME = "resourcesets";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean onByDefault() {
        return false;
    }

    @Override
    public List<ResourceType> kinds() {
        return List.of(ResourceSet.TYPE);
    }

    @Override
    public List<String> rights() {
        return List.of("resourcesets.yaml");
    }

    @Override
    public Set<Service> needs() {
        return Set.of(EvaluationFeature.CLASSIFIERS);
    }

    @Override
    public List<Uninstaller> uninstallers() {
        return List.of(new ResourceSetUninstaller());
    }
}
