package dev.plimsoll.feature.evaluation.watch;

import dev.plimsoll.feature.evaluation.PolicyMetadata;
import dev.plimsoll.feature.evaluation.policy.ObjectSelector;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.Watches;
import java.util.regex.Pattern;

/**
 * What one shared watch covers.
 *
 * @param namespace empty for all
 * @param labelSelector empty for all
 * @param name empty for all
 * @param user the tenant that it lists as; empty for none
 */
record WatchKey(String apiVersion, String kind, String namespace, String labelSelector, String name, String user) {
    private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9-]{0,63}");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.:-]{0,253}");
    private static final Pattern SINGLE_VALUE = Pattern.compile(" in \\([^,)]*\\)");

    /** The narrowest. Text that a URL or a field selector would read as syntax is left to the selector itself. */
    static WatchKey of(ObjectSelector selector, String user) {
        boolean exists = NAMESPACE.matcher(selector.namespace()).matches();
        return new WatchKey(
                selector.apiVersion(),
                selector.kind(),
                exists ? selector.namespace() : "",
                exists ? LabelQuery.of(selector.labels()) : LabelQuery.NO_OBJECT,
                PLAIN_NAME.matcher(selector.name()).matches() ? selector.name() : "",
                user);
    }

    WatchKey unfiltered() {
        return new WatchKey(apiVersion, kind, namespace, "", "", user);
    }

    WatchKey everywhere() {
        return new WatchKey(apiVersion, kind, "", "", "", user);
    }

    /** Two keys of one shape differ only in values of which an object has just one, so they have no object in common. */
    WatchKey shape() {
        String labels = SINGLE_VALUE.matcher(labelSelector).replaceAll("=");
        return new WatchKey(apiVersion, kind, namespace.isEmpty() ? "" : "=", labels, name.isEmpty() ? "" : "=", user);
    }

    Watches.Scope scope() {
        return new Watches.Scope(namespace, labelSelector, name);
    }

    /** The grant that would end a refusal. */
    String remedy(ResourceType type, String refusal) {
        if (refusal.contains("cannot impersonate")) {
            if (user.isEmpty()) {
                return "apply this version's kubernetes/base/rbac/evaluation.yaml, which lets Plimsoll read as that account";
            }
            return "let Plimsoll act for the tenant with a Role in namespace " + PolicyMetadata.TENANT_NAMESPACE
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
