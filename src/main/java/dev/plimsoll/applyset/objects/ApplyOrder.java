package dev.plimsoll.applyset.objects;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ResourceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What must exist before what. Objects of equal rank keep the order in which they were written. */
public final class ApplyOrder {
    private static final List<String> FIRST = List.of(
            "CustomResourceDefinition.apiextensions.k8s.io",
            "Namespace",
            "PriorityClass.scheduling.k8s.io",
            "RuntimeClass.node.k8s.io",
            "StorageClass.storage.k8s.io",
            "ResourceQuota",
            "LimitRange",
            "ServiceAccount",
            "ClusterRole.rbac.authorization.k8s.io",
            "Role.rbac.authorization.k8s.io",
            "ClusterRoleBinding.rbac.authorization.k8s.io",
            "RoleBinding.rbac.authorization.k8s.io",
            "Secret",
            "ConfigMap",
            "PersistentVolume",
            "PersistentVolumeClaim",
            "Service",
            "Deployment.apps",
            "StatefulSet.apps",
            "DaemonSet.apps");
    // These send the API server to a workload, and fail requests until it runs.
    private static final Set<String> LAST = Set.of(
            "APIService.apiregistration.k8s.io",
            "MutatingWebhookConfiguration.admissionregistration.k8s.io",
            "ValidatingWebhookConfiguration.admissionregistration.k8s.io");
    // Of the kinds without a rank of their own, those that an operator may run as or depend on.
    private static final Set<String> BUILT_IN_GROUPS = Set.of("", "apps", "batch", "networking.k8s.io");
    private static final String POLICY = "ValidatingAdmissionPolicy";

    private ApplyOrder() {}

    public static List<SetObject> forApplying(List<SetObject> objects) {
        Set<String> guarding = guardingPolicies(objects);
        return objects.stream()
                .sorted(Comparator.comparingInt(object -> isPartOf(guarding, object) ? -1 : rank(object)))
                .toList();
    }

    /** The reverse, in stages: one must be gone before the next goes. */
    public static List<List<SetObject>> stagesForRemoving(List<SetObject> objects) {
        Set<String> guarding = guardingPolicies(objects);
        Map<Integer, List<SetObject>> stages = new TreeMap<>(Comparator.reverseOrder());
        for (SetObject object : Lists.reverse(objects)) {
            stages.computeIfAbsent(isPartOf(guarding, object) ? -1 : stage(object), key -> new ArrayList<>())
                    .add(object);
        }
        return List.copyOf(stages.values());
    }

    /** Custom resources go first after webhooks; then, still before any workload, what else may need an operator. */
    private static int stage(SetObject object) {
        int rank = rank(object);
        boolean finalized = rank >= FIRST.indexOf("Secret")
                && !object.kind().startsWith("PersistentVolume")
                && !object.body().at("/metadata/finalizers").isEmpty();
        if (object.kind().equals("APIService") || (finalized && rank < FIRST.size())) {
            return FIRST.size();
        }
        return rank < FIRST.size()
                        || BUILT_IN_GROUPS.contains(object.ref().type().group())
                ? rank
                : rank + 1;
    }

    private static int rank(SetObject object) {
        String kind = GroupKind.of(object.ref().type()).toString();
        return FIRST.contains(kind) ? FIRST.indexOf(kind) : FIRST.size() + (LAST.contains(kind) ? 1 : 0);
    }

    /** Policies over a group that is defined here. They precede the definition, so that no object gets in unchecked. */
    private static Set<String> guardingPolicies(List<SetObject> objects) {
        Set<JsonNode> groups = objects.stream()
                .filter(object -> object.ref().type().equals(ResourceType.CRD))
                .map(crd -> crd.body().at("/spec/group"))
                .collect(toSet());
        return objects.stream()
                .filter(object -> object.kind().equals(POLICY))
                .filter(policy -> !policy.body().path("spec").has("paramKind"))
                .filter(policy -> policy.body()
                        .at("/spec/matchConstraints/resourceRules")
                        .valueStream()
                        .flatMap(rule -> rule.path("apiGroups").valueStream())
                        .anyMatch(groups::contains))
                .map(policy -> policy.ref().name())
                .collect(toSet());
    }

    private static boolean isPartOf(Set<String> policies, SetObject object) {
        String kind = object.kind();
        return (kind.equals(POLICY) && policies.contains(object.ref().name()))
                || (kind.equals(POLICY + "Binding")
                        && policies.contains(
                                object.body().at("/spec/policyName").asText()));
    }
}
