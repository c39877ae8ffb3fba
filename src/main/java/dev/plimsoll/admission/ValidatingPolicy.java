package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A ValidatingAdmissionPolicy and its binding, of one name, that Plimsoll keeps at run time. */
public record ValidatingPolicy(String name) {
    private static final String GROUP = "admissionregistration.k8s.io";
    private static final ResourceType POLICY =
            new ResourceType(GROUP, "v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies", false);
    private static final ResourceType BINDING = new ResourceType(
            GROUP, "v1", "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings", false);

    /** The binding, then the policy. */
    public List<ObjectRef> refs() {
        return List.of(BINDING.named(name), POLICY.named(name));
    }

    /** The policy goes first: the API server looks its paramKind up to authorize the binding. */
    public Plan ensure(
            Function<ObjectRef, Optional<ObjectNode>> stored,
            ObjectNode policySpec,
            ObjectNode bindingSpec,
            ArrayNode owners) {
        return ensure(POLICY.named(name), stored, policySpec, owners)
                .then(ensure(BINDING.named(name), stored, bindingSpec.deepCopy().put("policyName", name), owners));
    }

    public Plan remove(Function<ObjectRef, Optional<ObjectNode>> stored, String reason) {
        return Plan.concat(refs().stream()
                .flatMap(ref ->
                        stored
                                .apply(ref)
                                .map(found -> Plan.of(new Step.Delete(ref, Precondition.of(found), reason)))
                                .stream())
                .toList());
    }

    private static Plan ensure(
            ObjectRef ref, Function<ObjectRef, Optional<ObjectNode>> lookup, ObjectNode spec, ArrayNode owners) {
        Optional<ObjectNode> stored = lookup.apply(ref);
        ObjectNode body = stored.isEmpty() ? ref.skeleton() : Json.object();
        InstalledOwner.set(owners, body.set("spec", spec));
        if (stored.isEmpty()) {
            // Unlike a create, an apply can be allowed for one name only.
            return Plan.of(new Step.Apply(ref, body, "plimsoll", true, "put it in force"));
        }
        return StoredFields.cover(stored.get().path("spec"), spec) && InstalledOwner.owns(owners, stored.get())
                ? Plan.EMPTY
                : Plan.of(new Step.Patch(ref, "", Precondition.of(stored.get()), body, "bring it up to date"));
    }
}
