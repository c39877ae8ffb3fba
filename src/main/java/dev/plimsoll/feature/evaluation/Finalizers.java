package dev.plimsoll.feature.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.List;
import java.util.stream.Stream;

/** Steps that add or remove one finalizer and leave the others. */
public final class Finalizers {
    private Finalizers() {}

    public static List<String> of(JsonNode object) {
        return object.at("/metadata/finalizers")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    public static Plan add(PolicyMetadata policy) {
        String finalizer = policy.id().kind().finalizer();
        return policy.finalizers().contains(finalizer)
                ? Plan.EMPTY
                : set(
                        policy.id().ref(),
                        policy.version(),
                        Stream.concat(policy.finalizers().stream(), Stream.of(finalizer)),
                        "add its finalizer");
    }

    public static Plan remove(PolicyMetadata policy) {
        return remove(
                policy.id().ref(),
                policy.version(),
                policy.finalizers(),
                policy.id().kind().finalizer());
    }

    public static Plan removeFromReport(PolicyKind kind, JsonNode report) {
        return remove(kind.reportType().of(report), Precondition.of(report), of(report), kind.reportFinalizer());
    }

    private static Plan remove(ObjectRef ref, Precondition version, List<String> finalizers, String finalizer) {
        return finalizers.contains(finalizer)
                ? set(
                        ref,
                        version,
                        finalizers.stream().filter(other -> !other.equals(finalizer)),
                        "remove its finalizer")
                : Plan.EMPTY;
    }

    private static Plan set(ObjectRef ref, Precondition version, Stream<String> finalizers, String reason) {
        ObjectNode patch = Json.object();
        finalizers.forEach(patch.putObject("metadata").putArray("finalizers")::add);
        return Plan.of(new Step.Patch(ref, "", version, patch, reason));
    }
}
