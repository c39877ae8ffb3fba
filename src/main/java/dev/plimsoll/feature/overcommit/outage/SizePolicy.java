package dev.plimsoll.feature.overcommit.outage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Discovery;
import dev.plimsoll.runtime.write.StepRunner;
import java.util.List;
import java.util.Locale;

/**
 * The admission policies that keep a node's size inside the API server, and so while no replica answers. Both apply what
 * the node records.
 */
public enum SizePolicy {
    VALIDATING("ValidatingAdmissionPolicy", "validatingadmissionpolicies"),
    MUTATING("MutatingAdmissionPolicy", "mutatingadmissionpolicies");

    static final String NAME = "plimsoll-node-size";

    /** By field manager, not by user: outside a cluster Plimsoll may share its credentials with other writers. */
    public static final String NOT_OWN_WRITE = "!has(request.options) || !has(request.options.fieldManager)"
            + " || request.options.fieldManager != '" + StepRunner.FIELD_MANAGER + "'";

    /** Marks the dry run that proves a policy. Plimsoll's other writes are exempt. */
    static final String PROBE = SizeField.OWN + "policy-probe";

    /** A machine that reports less than this share of its recorded size has really shrunk, and is let through. */
    static final double SAME_MACHINE = 0.9;

    static final String IS_PROBE = "has(object.metadata.annotations) && '" + PROBE + "' in object.metadata.annotations";

    /** CEL for the node's annotations. The probe brings its own, as it must work before any node is inflated. */
    static final String RECORD = "(" + IS_PROBE + " ? object : oldObject).metadata.annotations";

    private static final String GROUP = "admissionregistration.k8s.io";

    private final String kind;
    private final String plural;

    SizePolicy(String kind, String plural) {
        this.kind = kind;
        this.plural = plural;
    }

    /** The policy and its binding, in the version that the cluster serves; empty if it serves none. */
    List<ObjectRef> served(Api api) {
        String bindings = kind.toLowerCase(Locale.ROOT) + "bindings";
        Discovery discovery = new Discovery(api);
        return discovery.versions(GROUP).stream()
                .filter(version -> discovery.find(GROUP, version, kind).isPresent())
                .findFirst()
                .map(version -> List.of(
                        new ResourceType(GROUP, version, kind, plural, false).named(NAME),
                        new ResourceType(GROUP, version, kind + "Binding", bindings, false).named(NAME)))
                .orElse(List.of());
    }

    /** Of the policy or its binding, with every default written out, so that it equals what the API server stores. */
    ObjectNode spec(ObjectRef ref) {
        if (ref.type().kind().equals(kind)) {
            return this == VALIDATING ? ValidatingSizePolicy.spec() : MutatingSizePolicy.spec();
        }
        ObjectNode binding = Json.object().put("policyName", NAME);
        if (this == VALIDATING) {
            binding.putArray("validationActions").add("Deny");
        }
        return binding;
    }

    /** The start of a spec that matches others' status writes to an overcommitted node, if {@code condition} holds. */
    static ObjectNode matching(String conditionName, String condition) {
        // An expression that fails, as on a node with half a record, must not silence its kubelet.
        ObjectNode spec = Json.object().put("failurePolicy", "Ignore");
        ObjectNode match = spec.putObject("matchConstraints").put("matchPolicy", "Equivalent");
        match.putObject("namespaceSelector");
        match.putObject("objectSelector")
                .putArray("matchExpressions")
                .addObject()
                .put("key", SizeRecord.MANAGED)
                .put("operator", "Exists");
        ObjectNode rule = match.putArray("resourceRules").addObject().put("scope", "Cluster");
        rule.putArray("apiGroups").add("");
        rule.putArray("apiVersions").add("v1");
        rule.putArray("operations").add("UPDATE");
        rule.putArray("resources").add("nodes/status");
        addNamed(spec, "matchConditions", "not-plimsoll", NOT_OWN_WRITE + " || " + IS_PROBE);
        addNamed(spec, "matchConditions", conditionName, condition);
        return spec;
    }

    static void addNamed(ObjectNode spec, String list, String name, String expression) {
        spec.withArrayProperty(list).addObject().put("name", name).put("expression", expression);
    }

    /** CEL for the quantity in the status of {@code object} or {@code oldObject}, as text. */
    static String text(String object, SizeField field) {
        return "string(dyn(" + object + ".status." + field.section() + "['" + field.resource() + "']))";
    }

    /** CEL for one of the node's annotations. */
    static String recorded(String key) {
        return RECORD + "['" + key + "']";
    }

    /** CEL that gives -1, 0 or 1 as the write's quantity is below, at or above another. */
    static String compared(SizeField field, String other) {
        return "quantity(" + text("object", field) + ").compareTo(quantity(" + other + "))";
    }

    /** CEL for whether the write reports about the recorded real size, or more. */
    static String sameMachine(SizeField field) {
        return "quantity(%s).asApproximateFloat() >= %s * quantity(%s).asApproximateFloat()"
                .formatted(text("object", field), SAME_MACHINE, recorded(field.realKey()));
    }
}
