package dev.plimsoll.feature;

import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.Previewer;
import dev.plimsoll.explanation.Section;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.write.Uninstaller;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Everything that the rest of Plimsoll knows of a feature. It is made before Quarkus boots, once for each command line
 * that is parsed, so it holds its options and nothing else. Its controllers and webhooks are beans, which ask
 * {@link Settings#enabled} with its name.
 */
public interface Feature {
    /** As {@code --features} spells it. */
    String name();

    default boolean onByDefault() {
        return true;
    }

    /** Its flags of {@code serve}, as picocli mixins. */
    default List<Object> options() {
        return List.of();
    }

    /** Throws a {@code BadInputException} that names a flag whose value cannot work. Called even if it is off. */
    default void validate(Settings settings) {}

    /** The custom resources that users write for it. */
    List<ResourceType> kinds();

    /** The files of {@code kubernetes/base/rbac} that it needs, besides those of its services. */
    default List<String> rights() {
        return List.of();
    }

    Set<Service> needs();

    /** They run even if it is off, as it may once have been on. */
    List<Uninstaller> uninstallers();

    default Optional<Class<? extends Explainer>> explainer() {
        return Optional.empty();
    }

    /** Those of its kinds that have a what-if. */
    default Map<ResourceType, Class<? extends Previewer>> previewers() {
        return Map.of();
    }

    /** Its part of the text of {@code explain node}, made in the command's process. */
    default List<Section> sections(NodeExplanation node) {
        return List.of();
    }

    /** The same for {@code explain pod}, listing at most that many nodes. */
    default List<Section> sections(PodExplanation pod, int mostNodes) {
        return List.of();
    }
}
