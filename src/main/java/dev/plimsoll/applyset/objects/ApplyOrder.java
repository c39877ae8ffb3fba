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

    public static List<SetObject> forApplying(List<SetObject> resources) {
        Set<String> gates = gates(resources);
        return resources.stream()
                .sorted(Comparator.comparingInt(resource -> isPartOf(gates, resource) ? -1 : rank(resource)))
                .toList();
    }

    /** The reverse, in stages: one must be gone before the next goes. Custom resources go before any workload. */
    public static List<List<SetObject>> stagesForRemoving(List<SetObject> resources) {
        Set<String> gates = gates(resources);
        Map<Integer, List<SetObject>> stages = new TreeMap<>(Comparator.reverseOrder());
        for (SetObject resource : Lists.reverse(resources)) {
            int rank = isPartOf(gates, resource) ? -1 : rank(resource);
            boolean custom = rank == FIRST.size()
                    && !BUILT_IN_GROUPS.contains(resource.ref().type().group());
            stages.computeIfAbsent(2 * rank + (custom ? 1 : 0), key -> new ArrayList<>())
                    .add(resource);
        }
        return List.copyOf(stages.values());
    }

    private static int rank(SetObject resource) {
        String kind = GroupKind.of(resource.ref().type()).toString();
        return FIRST.contains(kind) ? FIRST.indexOf(kind) : FIRST.size() + (LAST.contains(kind) ? 1 : 0);
    }

    /** Policies over a group that is defined here. They precede the definition, so that no object gets in unchecked. */
    private static Set<String> gates(List<SetObject> resources) {
        Set<JsonNode> groups = resources.stream()
                .filter(resource -> resource.ref().type().equals(ResourceType.CRD))
                .map(crd -> crd.body().at("/spec/group"))
                .collect(toSet());
        return resources.stream()
                .filter(resource -> resource.ref().type().kind().equals(POLICY))
                .filter(policy -> !policy.body().path("spec").has("paramKind"))
                .filter(policy -> policy.body()
                        .at("/spec/matchConstraints/resourceRules")
                        .valueStream()
                        .flatMap(rule -> rule.path("apiGroups").valueStream())
                        .anyMatch(groups::contains))
                .map(policy -> policy.ref().name())
                .collect(toSet());
    }

    private static boolean isPartOf(Set<String> policies, SetObject resource) {
        String kind = resource.ref().type().kind();
        return (kind.equals(POLICY) && policies.contains(resource.ref().name()))
                || (kind.equals(POLICY + "Binding")
                        && policies.contains(
                                resource.body().at("/spec/policyName").asText()));
    }
}
