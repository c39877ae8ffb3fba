package dev.plimsoll.evaluation;

import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.evaluation.policy.Selector;

/**
 * What one shared watch covers.
 *
 * @param namespace empty for all
 * @param user whom it lists as; empty for Plimsoll itself
 */
record CacheKey(String apiVersion, String kind, String namespace, String user) {
    static CacheKey of(Selector selector, String user) {
        return new CacheKey(selector.apiVersion(), selector.kind(), selector.namespace(), user);
    }

    CacheKey everywhere() {
        return new CacheKey(apiVersion, kind, "", user);
    }

    /** The grant that would end a refusal. */
    String remedy(ResourceType type, String refusal) {
        if (refusal.contains("cannot impersonate")) {
            return "let Plimsoll act for the tenant with a Role in namespace " + StoredPolicy.TENANT_NAMESPACE
                    + " that has the rule {apiGroups: [\"\"], resources: [serviceaccounts], resourceNames: ["
                    + user.substring(user.lastIndexOf(':') + 1) + "], verbs: [impersonate]}";
        }
        String rule =
                "{apiGroups: [\"" + type.group() + "\"], resources: [" + type.plural() + "], verbs: [list, watch]}";
        return user.isEmpty()
                ? "add the rule " + rule + " to a ClusterRole labelled plimsoll.dev/aggregate-to-evaluation: \"true\""
                : "grant " + user + " the rule " + rule
                        + (namespace.isEmpty() ? " in a ClusterRole" : " in namespace " + namespace);
    }

    @Override
    public String toString() {
        return apiVersion + " " + kind + (namespace.isEmpty() ? "" : " in " + namespace)
                + (user.isEmpty() ? "" : " as " + user);
    }
}
