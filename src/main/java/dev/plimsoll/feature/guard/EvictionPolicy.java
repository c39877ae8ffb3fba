package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.ValidatingPolicy;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import java.util.Optional;
import java.util.function.Function;

/**
 * Refuses the eviction of a guarded pod that Plimsoll has not checked. A webhook that fails closed would hold every pod
 * of the namespace, as an Eviction does not show its pod. An admission policy gets the pods as its parameters, from the
 * API server's own cache, so it also knows those that were made while Plimsoll was down.
 */
final class EvictionPolicy {
    static final ValidatingPolicy OBJECTS = new ValidatingPolicy("plimsoll-guard");

    /** On the Eviction, which is never stored. With it the policy does not match, and so costs nothing. */
    private static final String CHECKED = "plimsoll.dev/guard-checked";

    private EvictionPolicy() {}

    static ObjectNode checked(JsonNode eviction) {
        ObjectNode labelled = eviction.deepCopy();
        labelled.withObject("/metadata/labels").put(CHECKED, "true");
        return labelled;
    }

    static Plan plan(OutageRules rules, Function<ObjectRef, Optional<ObjectNode>> stored, ArrayNode owners) {
        return rules.namespaces().isEmpty()
                ? OBJECTS.remove(stored, "no guard holds pods of unknown load")
                : OBJECTS.ensure(stored, policy(rules), binding(), owners);
    }

    private static ObjectNode policy(OutageRules rules) {
        ObjectNode spec = Json.object().put("failurePolicy", "Fail");
        spec.putObject("paramKind").put("apiVersion", "v1").put("kind", "Pod");
        ObjectNode match = spec.putObject("matchConstraints");
        ObjectNode rule = match.putArray("resourceRules").addObject();
        rule.putArray("apiGroups").add("");
        rule.putArray("apiVersions").add("v1");
        rule.putArray("resources").add("pods/eviction");
        rule.putArray("operations").add("CREATE");
        ArrayNode namespaces = match.withArray("/namespaceSelector/matchExpressions")
                .addObject()
                .put("key", "kubernetes.io/metadata.name")
                .put("operator", "In")
                .putArray("values");
        rules.namespaces().forEach(namespaces::add);
        match.withArray("/objectSelector/matchExpressions")
                .addObject()
                .put("key", CHECKED)
                .put("operator", "DoesNotExist");
        spec.putArray("matchConditions")
                .addObject()
                .put("name", "the-evicted-pod")
                .put("expression", "params.metadata.name == request.name");
        spec.putArray("validations")
                .addObject()
                .put(
                        "expression",
                        "namespaceObject.?status.?phase.orValue('') == 'Terminating' || !(" + rules.holds("params")
                                + ")")
                .put("reason", "Forbidden")
                .put(
                        "message",
                        "the pod may be busy: a DeletionGuard selects it, and Plimsoll did not answer. Try again. "
                                + Subject.HOW_TO_SKIP);
        return spec;
    }

    /** With no namespace, the parameters are the pods in that of the request. */
    private static ObjectNode binding() {
        ObjectNode spec = Json.object();
        spec.putArray("validationActions").add("Deny");
        spec.putObject("paramRef").put("parameterNotFoundAction", "Allow").putObject("selector");
        return spec;
    }
}
