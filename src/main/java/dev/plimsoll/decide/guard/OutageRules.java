package dev.plimsoll.decide.guard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.LabelSelector;
import dev.plimsoll.model.text.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Which pods the API server holds by itself while Plimsoll does not answer: those of guards with {@code onUnknown: Deny}.
 * The selectors go into CEL as one literal, {@code {namespace: [guard: [requirement: [operator, key, "=value"...]]]}},
 * under a fixed expression. So a tenant's text is never code, and is looked at only for that tenant's namespace.
 *
 * @param selectors that literal
 * @param leftOut the guards, as {@code namespace/name}, for which it had no room
 */
public record OutageRules(String selectors, Set<String> namespaces, Set<String> leftOut) {
    /** The API server refuses an expression of more than 100,000 characters. */
    public static final int LONGEST = 90_000;

    private static final Pattern LABEL_TEXT = Pattern.compile("[A-Za-z0-9._/-]*");
    private static final String SYSTEM_ACCOUNT = "system:serviceaccount:kube-system:";

    public static final String NOT_A_KUBELET = "!('system:nodes' in request.userInfo.?groups.orValue([]))";

    /**
     * A webhook's conditions cannot see that a namespace is terminating, so its controller is known by its call: it
     * deletes a whole collection, which has no name. A controller manager may also run under one user for all its
     * controllers, or, in a small cluster, with an administrator's kubeconfig.
     */
    public static final String NOT_A_NAMESPACE_DELETION = """
            request.?name.orValue('') != '' || !(
              request.userInfo.username in ['%snamespace-controller', 'system:kube-controller-manager']
              || ('system:masters' in request.userInfo.?groups.orValue([])
                && request.?options.?propagationPolicy.orValue('') == 'Background'))""".formatted(SYSTEM_ACCOUNT);

    /**
     * Nor can they see the node. Every pod of a lost node is unready, so an unready one may go when it is forced to, or
     * when the taint-eviction controller has condemned it. That controller shares the node controller's account, but
     * also deletes from healthy nodes.
     */
    public static final String NOT_A_LOST_NODE_CLEANUP = """
            request.userInfo.username != '%1$spod-garbage-collector'
            && (%2$s ? %3$s : request.userInfo.username != '%1$snode-controller')
            && (%3$s || request.?options.?gracePeriodSeconds.orValue(1) != 0)""".formatted(
                    SYSTEM_ACCOUNT,
                    hasCondition("oldObject", "c.?reason.orValue('') == 'DeletionByTaintManager'"),
                    "!" + hasCondition("oldObject", "c.type == 'Ready' && c.status == 'False'"));

    private record Entry(String namespace, String name, ArrayNode requirements, int length, int namespaceLength) {}

    /**
     * When not all fit, room is shared evenly: a namespace loses guards only if it has used as much as any other.
     *
     * @param guards by namespace, the oldest first
     */
    static OutageRules of(Map<String, List<Guard>> guards, String ownNamespace) {
        List<Entry> entries = new ArrayList<>();
        guards.forEach((namespace, ofNamespace) -> {
            int used = 0;
            for (Guard guard : ofNamespace) {
                if (guard.holdsUnknown()) {
                    ArrayNode requirements = requirements(guard, namespace.equals(ownNamespace));
                    int length = requirements.toString().length() + (used == 0 ? namespace.length() + 7 : 1);
                    used += length;
                    entries.add(new Entry(namespace, guard.name(), requirements, length, used));
                }
            }
        });
        entries.sort(Comparator.comparingInt(Entry::namespaceLength).thenComparing(Entry::namespace));
        Map<String, ArrayNode> table = new TreeMap<>();
        Set<String> leftOut = new HashSet<>();
        long length = 0;
        for (Entry entry : entries) {
            length += entry.length();
            if (length > LONGEST) {
                leftOut.add(entry.namespace() + "/" + entry.name());
            } else {
                table.computeIfAbsent(entry.namespace(), namespace -> Json.MAPPER.createArrayNode())
                        .add(entry.requirements());
            }
        }
        ObjectNode literal = Json.object().setAll(table);
        return new OutageRules(
                literal.toString(), Collections.unmodifiableSet(new TreeSet<>(table.keySet())), Set.copyOf(leftOut));
    }

    private static ArrayNode requirements(Guard guard, boolean besidePlimsoll) {
        ArrayNode all = Json.MAPPER.createArrayNode();
        for (LabelSelector.Requirement label : guard.labelRequirements()) {
            boolean wanted =
                    label.operator() == LabelSelector.Operator.IN || label.operator() == LabelSelector.Operator.EXISTS;
            ArrayNode one = all.addArray().add(wanted ? "is" : "not").add(labelText(label.key()));
            label.listed().forEach(value -> one.add("=" + labelText(value)));
        }
        guard.requiredAnnotations()
                .forEach(key -> all.addArray().add("annotated").add(key));
        if (besidePlimsoll) {
            // Replacing a hung replica is how an outage ends.
            all.addArray().add("not").add("app.kubernetes.io/name").add("=plimsoll");
        }
        return all;
    }

    /** Text that no label can hold matches no pod, and neither does its stand-in, which needs no escaping. */
    private static String labelText(String text) {
        return LABEL_TEXT.matcher(text).matches() ? text : "?";
    }

    /** CEL: the exemptions that take one look at the pod's own fields do not apply. */
    public static String mayBeHeld(String pod) {
        return """
                %1$s.?status.?phase.orValue('') == 'Running' && !has(%1$s.metadata.deletionTimestamp)
                && %1$s.metadata.?annotations[?'%2$s'].orValue('') != 'true'""".formatted(pod, DeletionTarget.SKIP);
    }

    /**
     * CEL: the pod is held. The node controller marks a lost node's pods unready and leaves {@code ContainersReady} as it
     * was, which a kubelet does only for a readiness gate.
     */
    public String holds(String pod) {
        return """
                %2$s
                && (size(%1$s.status.?containerStatuses.orValue([])) == 0
                  || %1$s.status.containerStatuses.exists(c, !c.?state.?waiting.hasValue() && !c.?state.?terminated.hasValue()))
                && (!%3$s || %4$s)
                && %5$s[?request.namespace].orValue([]).exists(guard, guard.all(r, r[0] == 'annotated'
                  ? %1$s.metadata.?annotations[?r[1]].orValue('') != ''
                  : (r[0] == 'is') == (%1$s.metadata.?labels[?r[1]].hasValue()
                    && (size(r) == 2 || ('=' + %1$s.metadata.labels[r[1]]) in r))))""".formatted(
                        pod,
                        mayBeHeld(pod),
                        hasCondition(
                                pod,
                                "c.type == 'Ready' && c.status == 'False'"
                                        + " && c.?reason.orValue('') != 'ReadinessGatesNotReady'"),
                        hasCondition(pod, "c.type == 'ContainersReady' && c.status == 'False'"),
                        selectors);
    }

    private static String hasCondition(String pod, String test) {
        return pod + ".?status.?conditions.orValue([]).exists(c, " + test + ")";
    }
}
