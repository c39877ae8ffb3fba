package dev.plimsoll.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.Discovery;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Precondition;
import dev.plimsoll.plan.Step;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A MutatingAdmissionPolicy that does the webhook's routine work inside the API server, so that nodes stay inflated with
 * no replica up. A real change of size passes through it, to the webhook.
 */
final class InflationPolicy {
    static final String NAME = "plimsoll-node-size";

    private static final String GROUP = "admissionregistration.k8s.io";
    private static final String KIND = "MutatingAdmissionPolicy";

    /** The two kinds, in the version that a cluster serves. */
    record Types(ResourceType policy, ResourceType binding) {}

    private InflationPolicy() {}

    static Optional<Types> served(Api api) {
        Discovery discovery = new Discovery(api);
        return discovery.versions(GROUP).stream()
                .flatMap(version -> discovery.find(GROUP, version, KIND).stream())
                .findFirst()
                .map(policy -> new Types(
                        policy,
                        new ResourceType(
                                GROUP, policy.version(), KIND + "Binding", "mutatingadmissionpolicybindings", false)));
    }

    /** Brings one of the two objects to {@code spec}; null removes it. */
    static Plan converge(ResourceType type, Optional<ObjectNode> stored, @Nullable JsonNode spec) {
        ObjectRef ref = type.named(NAME);
        if (spec == null) {
            return stored.map(object ->
                            Plan.of(new Step.Delete(ref, Precondition.of(object), "no node is to be kept inflated")))
                    .orElse(Plan.EMPTY);
        }
        String reason = "keep nodes inflated while no replica runs";
        if (stored.isEmpty()) {
            ObjectNode body = ref.skeleton().set("spec", spec);
            body.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "plimsoll");
            return Plan.of(new Step.Create(ref, body, reason));
        }
        return Json.same(stored.get().path("spec"), spec)
                ? Plan.EMPTY
                : Plan.of(new Step.Replace(ref, stored.get().deepCopy().set("spec", spec), reason));
    }

    static ObjectNode bindingSpec() {
        return Json.object().put("policyName", NAME);
    }

    /** With every default written out, so that it equals what the API server stores. */
    static ObjectNode policySpec() {
        ObjectNode spec = Json.object().put("failurePolicy", "Ignore").put("reinvocationPolicy", "Never");
        ObjectNode match = spec.putObject("matchConstraints").put("matchPolicy", "Equivalent");
        match.putObject("namespaceSelector");
        match.putObject("objectSelector")
                .putArray("matchExpressions")
                .addObject()
                .put("key", Keys.MANAGED)
                .put("operator", "Exists");
        ObjectNode rule = match.putArray("resourceRules").addObject().put("scope", "Cluster");
        rule.putArray("apiGroups").add("");
        rule.putArray("apiVersions").add("v1");
        rule.putArray("operations").add("UPDATE");
        rule.putArray("resources").add("nodes/status");

        ArrayNode conditions = spec.putArray("matchConditions");
        conditions.addObject().put("name", "not-plimsoll").put("expression", NodeWebhook.NOT_OWN_WRITE);
        conditions
                .addObject()
                .put("name", "carries-an-original")
                .put(
                        "expression",
                        Field.ALL.stream().map(InflationPolicy::carriesOriginal).collect(Collectors.joining("\n|| ")));

        ArrayNode mutations = spec.putArray("mutations");
        Stream.concat(
                        Field.ALL.stream().map(InflationPolicy::restoreTarget),
                        Stream.of(restoreHeartbeats(), restoreOwners()))
                .forEach(expression -> mutations
                        .addObject()
                        .put("patchType", "JSONPatch")
                        .putObject("jsonPatch")
                        .put("expression", expression));
        return spec;
    }

    private static String carriesOriginal(Field field) {
        return """
                ('%2$s' in oldObject.metadata.annotations && '%3$s' in oldObject.metadata.annotations
                  && oldObject.metadata.annotations['%2$s'] != oldObject.metadata.annotations['%3$s']
                  && quantity(string(dyn(object.status.%1$s))).compareTo(quantity(oldObject.metadata.annotations['%2$s'])) == 0)\
                """.formatted(field.section() + "['" + field.resource() + "']", field.realKey(), field.targetKey());
    }

    private static String restoreTarget(Field field) {
        return """
                %s
                ? [JSONPatch{op: 'replace', path: '/status/%s/%s', value: oldObject.metadata.annotations['%s']}]
                : []\
                """.formatted(carriesOriginal(field), field.section(), field.resource(), field.targetKey());
    }

    /** As {@link StatusWrite} does, and for the same reason. */
    private static String restoreHeartbeats() {
        return """
                !has(object.status.conditions) || !has(oldObject.status.conditions)
                || size(object.status.conditions) != size(oldObject.status.conditions)
                || !object.status.conditions.all(i, next, [oldObject.status.conditions[i]].all(last,
                  next.type == last.type && next.status == last.status
                  && next.?reason == last.?reason && next.?message == last.?message
                  && next.?lastTransitionTime == last.?lastTransitionTime
                  && (next.?lastHeartbeatTime == last.?lastHeartbeatTime
                    || [next, last].all(c, has(c.lastHeartbeatTime) && dyn(c.lastHeartbeatTime) != null)
                    && [timestamp(dyn(next.lastHeartbeatTime)) - timestamp(dyn(last.lastHeartbeatTime))].all(age,
                      age >= duration('0s') && age < duration('%ds')))))
                ? []
                : [JSONPatch{op: 'replace', path: '/status/conditions', value: oldObject.status.conditions}]\
                """.formatted(StatusWrite.HEARTBEAT_EVERY.toSeconds());
    }

    /** The kubelet has just been made the owner of sizes that it did not change after all, which alone would be a write. */
    private static String restoreOwners() {
        return """
                object.status == oldObject.status && has(dyn(oldObject.metadata).managedFields)
                && object.metadata.?labels == oldObject.metadata.?labels
                && object.metadata.?annotations == oldObject.metadata.?annotations
                ? [JSONPatch{op: 'add', path: '/metadata/managedFields', value: dyn(oldObject.metadata).managedFields}]
                : []\
                """;
    }
}
