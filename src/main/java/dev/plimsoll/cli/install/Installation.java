package dev.plimsoll.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.manifest.Bundled;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Plimsoll's own manifests, as a set on one cluster. */
public final class Installation {
    static final String NAMESPACE = "plimsoll-system";
    static final String UNPUBLISHED_IMAGE = "plimsoll:dev";
    static final ResourceType DEPLOYMENT = new ResourceType("apps", "v1", "Deployment", "deployments", true);

    private static final String BASE = "kubernetes/base/";
    private static final ObjectRef RIGHTS = new ResourceType(
                    "rbac.authorization.k8s.io", "v1", "ClusterRoleBinding", "clusterrolebindings", false)
            .named("plimsoll-core");

    private final Api api;
    private final String namespace;
    private final ApplySet set;

    Installation(Api api, String namespace) {
        this.api = api;
        this.namespace = namespace;
        set = new ApplySet(ResourceType.CONFIG_MAP.named(namespace, "plimsoll-install"));
    }

    /** The definitions, and what {@code kubectl apply -k kubernetes/base} would apply. */
    static List<Manifest> manifests() {
        return manifests(Set.of());
    }

    /** Without those files of {@code rbac}. */
    static List<Manifest> manifests(Set<String> unneededRights) {
        Stream<String> base = Bundled.manifests(BASE + "kustomization.yaml")
                .get(0)
                .object()
                .path("resources")
                .valueStream()
                .map(JsonNode::asText)
                .filter(file -> !unneededRights.contains(file.replaceFirst("^rbac/", "")))
                .map(file -> BASE + file);
        return Stream.concat(Bundled.list("kubernetes/crds").stream(), base)
                .flatMap(path -> Bundled.manifests(path).stream())
                .toList();
    }

    /** The Deployment's container, to be edited in place. */
    static ObjectNode container(List<Manifest> manifests) {
        return manifests.stream()
                .filter(manifest -> manifest.kind().equals(DEPLOYMENT.kind()))
                .findFirst()
                .orElseThrow()
                .object()
                .withObject("/spec/template/spec/containers/0");
    }

    /** As it is on the cluster, or a missing node. */
    JsonNode installedContainer() {
        return api.find(DEPLOYMENT.named(namespace, "plimsoll")).stream()
                .flatMap(live -> live.at("/spec/template/spec/containers").valueStream())
                .filter(container -> container.path("name").asText().equals("plimsoll"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** A definition or namespace that another tool made stays out of the set, so that it is never changed or purged. */
    Ensurer install(List<Manifest> manifests, ApplyOptions options) {
        List<Manifest> ours = new ArrayList<>();
        List<Ensurer> parts = new ArrayList<>();
        for (Manifest manifest : manifests) {
            Stream.of(ResourceType.CRD, ResourceType.NAMESPACE)
                    .filter(type -> type.kind().equals(manifest.kind()))
                    .map(type -> type.named(manifest.name()))
                    .filter(this::foreign)
                    .findFirst()
                    .ifPresentOrElse(
                            ref -> parts.add(change(ref, Change.Action.KEEP, "another tool installed it", Plan.EMPTY)),
                            () -> ours.add(manifest));
        }
        // An upgrade must not take users' resources away with a definition that it no longer ships.
        parts.add(set.apply(api, ours, options.keeping(ref -> ref.type().equals(ResourceType.CRD))));
        return Ensurer.all(parts);
    }

    Ensurer remove(boolean purge) {
        // The definitions widen the search to what an earlier uninstall kept after it had closed the inventory.
        List<Manifest> leftovers = manifests().stream()
                .filter(manifest -> purge && keptUnlessPurged(manifest.kind(), manifest.name()))
                .toList();
        return set.destroy(
                api,
                leftovers,
                ApplyOptions.in(namespace)
                        .purging(purge)
                        .keeping(ref -> !purge && keptUnlessPurged(ref.type().kind(), ref.name())));
    }

    /** What holds users' resources, and the admission policy without which a ResourceSet could name any account. */
    private static boolean keptUnlessPurged(String kind, String name) {
        return kind.equals(ResourceType.CRD.kind())
                || kind.equals(ResourceType.NAMESPACE.kind())
                || (kind.startsWith("ValidatingAdmissionPolicy") && name.equals("plimsoll-resourcesets"));
    }

    /** Why removing the manifests would do harm, or not do what the user expects. */
    List<String> obstacles(boolean purge) {
        List<String> obstacles = new ArrayList<>();
        if (foreign(DEPLOYMENT.named(namespace, "plimsoll"))) {
            obstacles.add(
                    "another tool installed the Deployment: pass --keep-manifests, then remove it with that tool");
        }
        if (purge && !foreign(ResourceType.NAMESPACE.named(namespace))) {
            List<String> others = api.list(ResourceType.POD, namespace, "app.kubernetes.io/name!=plimsoll").stream()
                    .map(pod -> ResourceType.POD.of(pod).name())
                    .toList();
            if (!others.isEmpty()) {
                obstacles.add(
                        "--purge deletes the namespace " + namespace + ", where other pods run: " + Names.few(others));
            }
        }
        return obstacles;
    }

    /** Whether a replica that is still running could write again. */
    boolean hasRights() {
        return api.find(RIGHTS).isPresent();
    }

    /** Whether no other tool installed the kind's definition, so that a purge deletes it. */
    boolean defines(ResourceType type) {
        return !foreign(ResourceType.CRD.named(type.qualifiedPlural()));
    }

    private boolean foreign(ObjectRef ref) {
        return api.find(ref)
                .filter(live -> !Members.partOf(live).equals(set.id()))
                .isPresent();
    }

    static Change change(ObjectRef target, Change.Action action, String note, Plan plan) {
        return new Change(target, action, true, note, List.of(), "", plan);
    }

    static Change change(Step step) {
        Change.Action action = step instanceof Step.Delete
                ? Change.Action.DELETE
                : step instanceof Step.Create ? Change.Action.CREATE : Change.Action.UPDATE;
        return change(step.target(), action, step.reason(), Plan.of(step));
    }
}
