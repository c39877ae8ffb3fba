package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.InstalledOwner;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.StoredFields;
import dev.plimsoll.decide.guard.DeletionTarget;
import dev.plimsoll.decide.guard.OutageRules;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Refuses the eviction of a guarded pod that Plimsoll has not checked. A webhook that fails closed would hold every pod
 * of the namespace, as an Eviction does not show its pod. An admission policy gets the pods as its parameters, from the
 * API server's own cache, so it also knows those that were made while Plimsoll was down.
 */
final class EvictionPolicy {
    private static final String NAME = "plimsoll-guard";
    private static final ObjectRef POLICY = ref("ValidatingAdmissionPolicy", "validatingadmissionpolicies");
    private static final ObjectRef BINDING =
            ref("ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings");

    /** In the order in which to delete them. */
    static final List<ObjectRef> OBJECTS = List.of(BINDING, POLICY);

    /** On the Eviction, which is never stored. With it the policy does not match, and so costs nothing. */
    private static final String CHECKED = "plimsoll.dev/guard-checked";

    private EvictionPolicy() {}

    private static ObjectRef ref(String kind, String plural) {
        return new ResourceType("admissionregistration.k8s.io", "v1", kind, plural, false).named(NAME);
    }

    static ObjectNode checked(JsonNode eviction) {
        ObjectNode labelled = eviction.deepCopy();
        labelled.withObject("/metadata/labels").put(CHECKED, "true");
        return labelled;
    }

    /** The policy goes first: the API server looks its paramKind up to authorize the binding. */
    static Plan plan(OutageRules rules, Function<ObjectRef, Optional<ObjectNode>> stored, ArrayNode owners) {
        return rules.namespaces().isEmpty()
                ? Plan.deleting(OBJECTS, stored, "no guard holds pods of unknown load")
                : ensure(POLICY, stored.apply(POLICY), policy(rules), owners)
                        .then(ensure(BINDING, stored.apply(BINDING), binding(), owners));
    }

    private static Plan ensure(ObjectRef ref, Optional<ObjectNode> stored, ObjectNode spec, ArrayNode owners) {
        return stored.filter(found ->
                                StoredFields.cover(found.path("spec"), spec) && InstalledOwner.owns(owners, found))
                        .isPresent()
                ? Plan.EMPTY
                : Plan.of(InstalledOwner.write(
                        ref, stored, Json.object().set("spec", spec), owners, "hold guarded pods in an outage"));
    }

    private static ObjectNode policy(OutageRules rules) {
        ObjectNode spec = Json.object().put("failurePolicy", "Fail");
        spec.putObject("paramKind").put("apiVersion", "v1").put("kind", "Pod");
        ObjectNode match = spec.putObject("matchConstraints");
        match.putArray("resourceRules")
                .add(new Registration.Rule(ResourceType.POD, "eviction", List.of("CREATE")).toJson());
        match.set("namespaceSelector", Registration.namespaceSelector(rules.namespaces()));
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
                                + DeletionTarget.HOW_TO_SKIP);
        return spec;
    }

    /** With no namespace, the parameters are the pods in that of the request. */
    private static ObjectNode binding() {
        ObjectNode spec = Json.object().put("policyName", NAME);
        spec.putArray("validationActions").add("Deny");
        spec.putObject("paramRef").put("parameterNotFoundAction", "Allow").putObject("selector");
        return spec;
    }
}
