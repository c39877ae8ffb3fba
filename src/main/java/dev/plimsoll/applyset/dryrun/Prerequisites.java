package dev.plimsoll.applyset.dryrun;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.applyset.ApplySet;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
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
public record Prerequisites(List<SetObject> desired, List<SetObject> leaving, Queried queried) {
    private static final Pattern WEBHOOK = Pattern.compile("(?:failed calling|admission) webhook \"([^\"]+)\"");
    private static final Set<String> WORKLOADS = Set.of("Deployment", "StatefulSet", "DaemonSet", "Pod", "Job");

    /** Whether its Namespace or CRD is yet to be created, so that the server cannot be asked about it. */
    static boolean containerIsNew(ObjectRef ref, Queried queried) {
        return SetObject.containersOf(ref).stream().anyMatch(container -> planned(queried, container, Action.CREATE));
    }

    static boolean planned(Queried queried, ObjectRef ref, Action action) {
        return queried.find(GroupKind.identity(ref), Change.class)
                .filter(change -> change.action() == action)
                .isPresent();
    }

    /** Whether the server got no answer from a webhook, as opposed to a denial. */
    public static boolean isFailedCall(ApiException error) {
        return String.valueOf(error.getMessage()).contains("failed calling webhook") || isFailedConversion(error);
    }

    public static boolean isFailedConversion(ApiException error) {
        return String.valueOf(error.getMessage()).contains("conversion webhook for");
    }

    public static boolean isWorkload(ObjectRef ref) {
        return WORKLOADS.contains(ref.type().kind());
    }

    /** Empty if the refusal stands whatever else is written. */
    public List<ObjectRef> of(SetObject refused, ApiException error) {
        String message = String.valueOf(error.getMessage());
        boolean ownWebhook = all().anyMatch(other -> servesWebhook(refused, other, error));
        Set<String> parameterKinds = all().filter(gate -> admits(gate, refused, error))
                .map(policy -> policy.body().at("/spec/paramKind/kind").asText())
                .collect(toSet());
        Stream<SetObject> written = desired.stream()
                .filter(other -> !other.ref().equals(refused.ref()) && changes(other))
                .filter(other -> admits(other, refused, error)
                        || isLookedUp(other, refused, error)
                        || parameterKinds.contains(kind(other))
                        || (ownWebhook && (isFailedCall(error) || runsWebhook(other.ref())))
                        || (kind(other).equals("Service") && message.contains("already allocated")));
        return Stream.concat(written, leaving.stream().filter(other -> admits(other, refused, error)))
                .map(SetObject::ref)
                .toList();
    }

    /** Joining the set changes nothing that the server goes by. */
    private boolean changes(SetObject resource) {
        return queried.find(GroupKind.identity(resource.ref()), Change.class)
                .filter(change -> !change.plan().isEmpty())
                .filter(change -> change.action() != Action.UPDATE
                        || change.fields().stream()
                                .anyMatch(field -> !field.path().contains(ApplySet.PART_OF)))
                .isPresent();
    }

    /** Whether the object is the piece of admission that refused. */
    private static boolean admits(SetObject gate, SetObject refused, ApiException error) {
        String message = String.valueOf(error.getMessage());
        String name = gate.ref().name();
        boolean here = gate.ref().namespace().equals(refused.ref().namespace());
        return switch (kind(gate)) {
            case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration" ->
                WEBHOOK.matcher(message)
                        .results()
                        .anyMatch(hook -> gate.body()
                                .path("webhooks")
                                .valueStream()
                                .anyMatch(entry -> entry.path("name").asText().equals(hook.group(1))));
            case "ValidatingAdmissionPolicy", "MutatingAdmissionPolicy" -> message.contains("olicy '" + name + "'");
            case "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicyBinding" ->
                message.contains("binding '" + name + "'");
            case "ResourceQuota" -> here && message.matches("(?s).*quota: " + Pattern.quote(name) + "([,:].*)?");
            case "LimitRange" -> here && message.matches("(?s).*((usage|ratio) per |must specify).*");
            default -> false;
        };
    }

    /** Whether the server consults the object when it judges the refused one. */
    private static boolean isLookedUp(SetObject other, SetObject refused, ApiException error) {
        String message = String.valueOf(error.getMessage());
        JsonNode body = refused.body();
        String name = other.ref().name();
        boolean here = other.ref().namespace().isEmpty()
                || other.ref().namespace().equals(refused.ref().namespace());
        boolean missing = here && (error.forbidden() || error.notFound());
        return switch (kind(other)) {
            case "CustomResourceDefinition" ->
                name.equals(refused.ref().type().qualifiedPlural()) && !error.forbidden();
            // Its labels choose the Pod Security level, and the webhooks and policies that apply.
            case "Namespace" ->
                name.equals(refused.ref().namespace())
                        && (error.notFound() || message.matches("(?s).*(PodSecurity|webhook \"|AdmissionPolicy).*"));
            case "ServiceAccount" ->
                missing
                        && name.equals(body.at("/spec/serviceAccountName").asText("default"))
                        && kind(refused).equals("Pod");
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

    /** Whether the object shows that the webhook which refused belongs to this set. */
    private static boolean servesWebhook(SetObject refused, SetObject other, ApiException error) {
        ObjectRef ref = other.ref();
        return switch (kind(other)) {
            case "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration" -> admits(other, refused, error);
            case "Service" ->
                isFailedCall(error)
                        && String.valueOf(error.getMessage())
                                .contains("//" + ref.name() + "." + ref.namespace() + ".svc");
            default -> false;
        };
    }

    /** A new version or configuration of a webhook may accept what the old one denied. */
    private static boolean runsWebhook(ObjectRef ref) {
        return isWorkload(ref) || ref.type().equals(ResourceType.CONFIG_MAP);
    }

    private Stream<SetObject> all() {
        return Stream.concat(desired.stream(), leaving.stream());
    }

    private static String kind(SetObject resource) {
        return resource.ref().type().kind();
    }
}
