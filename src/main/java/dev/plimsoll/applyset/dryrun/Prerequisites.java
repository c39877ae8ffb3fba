package dev.plimsoll.applyset.dryrun;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.applyset.objects.Members;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.DeadWebhook;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells which of a set's own changes may remove the cause of a refusal.
 *
 * @param leaving the members that are pruned
 * @param queried has the {@link Change} of each desired object
 */
public record Prerequisites(Api api, List<SetObject> desired, List<SetObject> leaving, Queried queried) {
    private static final Set<String> WORKLOADS = Set.of("Deployment", "StatefulSet", "DaemonSet", "Pod", "Job");
    private static final String ALLOCATED = "already allocated";

    public static boolean isWorkload(ObjectRef ref) {
        return WORKLOADS.contains(ref.type().kind());
    }

    /** Empty if the refusal stands whatever else is written. */
    public List<ObjectRef> of(SetObject refused, ApiException error) {
        String message = String.valueOf(error.getMessage());
        boolean dead = DeadWebhook.caused(error);
        List<SetObject> refusing =
                all().filter(other -> gaveRefusal(other, refused, message)).toList();
        boolean ownWebhook = refusing.stream().anyMatch(other -> other.kind().endsWith("WebhookConfiguration"))
                || (dead && all().anyMatch(other -> isCalledService(other, message)));
        Set<String> parameterKinds = refusing.stream()
                .map(policy -> policy.body().at("/spec/paramKind/kind").asText())
                .collect(toSet());
        Stream<SetObject> written = desired.stream()
                .filter(other -> !other.ref().equals(refused.ref()) && changes(other))
                .filter(other -> refusing.contains(other)
                        || isLookedUp(other, refused, error)
                        || parameterKinds.contains(other.kind())
                        // A new version or configuration of a webhook may accept what the old one denied.
                        || (ownWebhook
                                && (dead
                                        || isWorkload(other.ref())
                                        || other.kind().equals("ConfigMap")))
                        || (other.kind().equals("Service") && message.contains(ALLOCATED)));
        Stream<SetObject> pruned =
                leaving.stream().filter(other -> refusing.contains(other) || isInTheWay(other, refused, message));
        return Stream.concat(written, pruned).map(SetObject::ref).toList();
    }

    /** The pruned Services whose address a new one asks for, which no dry run notices. */
    public List<ObjectRef> holdingAddressOf(SetObject object) {
        return leaving.stream()
                .filter(other -> object.body().path("spec").has("clusterIP") && isInTheWay(other, object, ALLOCATED))
                .map(SetObject::ref)
                .toList();
    }

    /** A renamed object may need the port, host or quota that it has under its old name. */
    private boolean isInTheWay(SetObject old, SetObject refused, String message) {
        return (message.contains("already") || Replacement.exceedsQuota(message))
                && GroupKind.of(old.ref().type())
                        .equals(GroupKind.of(refused.ref().type()))
                && api.find(old.ref())
                        .filter(live -> new Replacement(api, refused, live).removesCauseOf(message))
                        .isPresent();
    }

    /** Joining the set changes nothing that the server goes by. */
    private boolean changes(SetObject object) {
        return queried.find(object.ref(), Change.class)
                .filter(change -> !change.plan().isEmpty())
                .filter(change -> change.action() != Action.UPDATE
                        || change.fields().stream()
                                .anyMatch(field -> !field.path().contains(Members.PART_OF)))
                .isPresent();
    }

    /** Whether the object is the piece of admission that refused. */
    private boolean gaveRefusal(SetObject other, SetObject refused, String message) {
        String name = other.ref().name();
        boolean here = other.ref().namespace().equals(refused.ref().namespace());
        return switch (other.kind()) {
            // The manifest may have dropped or renamed the webhook that the cluster still has.
            case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration" ->
                message.contains("webhook \"")
                        && (namesWebhookOf(other.body(), message)
                                || namesWebhookOf(api.find(other.ref()).orElse(other.body()), message));
            case "ValidatingAdmissionPolicy", "MutatingAdmissionPolicy" -> message.contains("olicy '" + name + "'");
            case "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicyBinding" ->
                message.contains("binding '" + name + "'");
            case "ResourceQuota" -> here && message.matches("(?s).*quota: " + Pattern.quote(name) + "([,:].*)?");
            case "LimitRange" -> here && message.matches("(?s).*((usage|ratio) per |must specify).*");
            default -> false;
        };
    }

    private static boolean namesWebhookOf(JsonNode configuration, String message) {
        return configuration
                .path("webhooks")
                .valueStream()
                .anyMatch(webhook ->
                        message.contains("webhook \"" + webhook.path("name").asText() + "\""));
    }

    private static boolean isCalledService(SetObject other, String message) {
        return other.kind().equals("Service")
                && message.contains(
                        "//" + other.ref().name() + "." + other.ref().namespace() + ".svc");
    }

    /** Whether the server consults the object when it admits the refused one. */
    private static boolean isLookedUp(SetObject other, SetObject refused, ApiException error) {
        String message = String.valueOf(error.getMessage());
        JsonNode body = refused.body();
        String name = other.ref().name();
        boolean here = other.ref().namespace().isEmpty()
                || other.ref().namespace().equals(refused.ref().namespace());
        boolean missing = here && (error.forbidden() || error.notFound());
        return switch (other.kind()) {
            case "CustomResourceDefinition" ->
                name.equals(refused.ref().type().qualifiedPlural()) && !error.forbidden();
            // Its labels choose the Pod Security level, and the webhooks and policies that apply.
            case "Namespace" ->
                name.equals(refused.ref().namespace())
                        && (error.notFound() || message.matches("(?s).*(PodSecurity|webhook \"|AdmissionPolicy).*"));
            case "ServiceAccount" ->
                missing
                        && name.equals(body.at("/spec/serviceAccountName").asText("default"))
                        && refused.kind().equals("Pod");
            case "PriorityClass" ->
                missing && name.equals(body.at("/spec/priorityClassName").asText());
            case "RuntimeClass" ->
                missing && name.equals(body.at("/spec/runtimeClassName").asText());
            case "StorageClass" -> missing && message.contains("storageclass");
            case "Role", "ClusterRole" ->
                missing && name.equals(body.at("/roleRef/name").asText());
            case "RoleBinding", "ClusterRoleBinding" ->
                missing
                        && other.body()
                                .path("subjects")
                                .valueStream()
                                .anyMatch(subject -> message.contains("ser \"" + user(subject, other) + "\""));
            default -> false;
        };
    }

    private static String user(JsonNode subject, SetObject binding) {
        String name = subject.path("name").asText();
        return subject.path("kind").asText().equals("ServiceAccount")
                ? "system:serviceaccount:"
                        + subject.path("namespace").asText(binding.ref().namespace()) + ":" + name
                : name;
    }

    private Stream<SetObject> all() {
        return Stream.concat(desired.stream(), leaving.stream());
    }
}
