package dev.plimsoll.console.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.feature.Feature;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What {@code plan} says of an object that has a what-if. Only the running Plimsoll has the readings to tell. */
public final class PolicyEffects {
    /** A change may be blocked only because another tool owns the object, or because this user may merely look. */
    private static final Set<Change.Action> PREVIEWED =
            Set.of(Change.Action.CREATE, Change.Action.UPDATE, Change.Action.RECREATE, Change.Action.BLOCKED);

    private final ConsoleAddress address;
    private final List<Manifest> manifests;
    private final Set<String> kinds;

    public PolicyEffects(ConsoleAddress address, List<Manifest> manifests, List<Feature> features) {
        this.address = address;
        this.manifests = manifests;
        kinds = features.stream()
                .flatMap(feature -> feature.previewers().keySet().stream())
                .map(ResourceType::qualifiedPlural)
                .collect(Collectors.toSet());
    }

    /** A sentence for each effect; empty if no change concerns such an object. It writes nothing. */
    public List<String> of(Api api, List<Change> changes) {

        List<ObjectRef> changed = changes.stream()
                .filter(change -> PREVIEWED.contains(change.action()) || deletesClusterScoped(change))
                .map(Change::target)
                .filter(target -> kinds.contains(target.type().qualifiedPlural()))
                .toList();
        if (changed.isEmpty()) {
            return List.of();
        }
        try (ConsoleClient console = new ConsoleClient(() -> api, address)) {
            return changed.stream()
                    .flatMap(target -> effects(console, target).stream()
                            .map(effect -> target + " " + ExplanationText.printable(effect)))
                    .toList();
        } catch (ConsoleException | ApiException e) {
            return List.of("on nodes, not known: " + e.getMessage());
        }
    }

    private static boolean deletesClusterScoped(Change change) {
        return change.action() == Change.Action.DELETE
                && !change.target().type().namespaced();
    }

    private List<String> effects(ConsoleClient console, ObjectRef target) {
        try {
            return written(target)
                    // With no selector a config selects nothing, which is what deleting it comes to.
                    .or(() -> Optional.of(target.skeleton())
                            .filter(object -> !target.type().namespaced()))
                    .map(object -> console.whatIf(object).summary())
                    .orElse(List.of());
        } catch (ConsoleException e) {
            return List.of("could not be previewed: " + e.getMessage());
        }
    }

    /** The object as the files have it, in the namespace that it would get. */
    private Optional<ObjectNode> written(ObjectRef target) {
        return manifests.stream()
                .filter(manifest -> manifest.kind().equals(target.type().kind())
                        && manifest.name().equals(target.name()))
                .filter(manifest -> !target.type().namespaced()
                        || manifest.namespace().isEmpty()
                        || manifest.namespace().equals(target.namespace()))
                .max(Comparator.comparing(manifest -> manifest.namespace().equals(target.namespace())))
                .map(manifest -> {
                    ObjectNode object = manifest.object().deepCopy();
                    object.withObject("/metadata").put("namespace", target.namespace());
                    return object;
                });
    }
}
