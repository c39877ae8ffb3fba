package dev.plimsoll.feature.overcommit.outage;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.size.NodeStatusRewrite;
import dev.plimsoll.model.SizeField;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Does the webhook's routine work inside the API server. It cannot multiply, so where the real size has changed it keeps
 * the recorded target, and notes the new size for the webhook.
 */
final class MutatingSizePolicy {
    private MutatingSizePolicy() {}

    static ObjectNode spec() {
        ObjectNode spec = SizePolicy.matching(
                        "below-target",
                        SizeField.ALL.stream()
                                .map(MutatingSizePolicy::belowTarget)
                                .collect(Collectors.joining("\n|| ")))
                .put("reinvocationPolicy", "Never");
        ArrayNode mutations = spec.putArray("mutations");
        Stream.concat(
                        SizeField.ALL.stream().flatMap(field -> Stream.of(noteReported(field), restoreTarget(field))),
                        Stream.of(restoreHeartbeats(), restoreOwners()))
                .forEach(expression -> mutations
                        .addObject()
                        .put("patchType", "JSONPatch")
                        .putObject("jsonPatch")
                        .put("expression", expression));
        return spec;
    }

    private static String belowTarget(SizeField field) {
        return SizePolicy.compared(field, SizePolicy.recorded(field.targetKey())) + " < 0 && "
                + SizePolicy.sameMachine(field);
    }

    private static String noteReported(SizeField field) {
        return """
                %1$s == 0
                ? (has(object.metadata.annotations) && '%2$s' in object.metadata.annotations
                  ? [JSONPatch{op: 'remove', path: '/metadata/annotations/%3$s'}] : [])
                : (has(object.metadata.annotations) && %4$s
                  ? [JSONPatch{op: 'add', path: '/metadata/annotations/%3$s', value: %5$s}] : [])\
                """.formatted(
                        SizePolicy.compared(field, SizePolicy.recorded(field.realKey())),
                        field.reportedKey(),
                        field.reportedKey().replace("/", "~1"),
                        belowTarget(field),
                        SizePolicy.text("object", field));
    }

    private static String restoreTarget(SizeField field) {
        return """
                %s
                ? [JSONPatch{op: 'replace', path: '/status/%s/%s', value: %s}]
                : []\
                """.formatted(
                        belowTarget(field), field.section(), field.resource(), SizePolicy.recorded(field.targetKey()));
    }

    /** As {@link NodeStatusRewrite} does, and for the same reason. */
    private static String restoreHeartbeats() {
        return """
                !has(object.status.conditions) || !has(oldObject.status.conditions)
                || size(object.status.conditions) != size(oldObject.status.conditions)
                || !object.status.conditions.all(next, oldObject.status.conditions.exists(last,
                  next.type == last.type && next.status == last.status
                  && next.?reason == last.?reason && next.?message == last.?message
                  && next.?lastTransitionTime == last.?lastTransitionTime
                  && (next.?lastHeartbeatTime == last.?lastHeartbeatTime
                    || [next, last].all(c, has(c.lastHeartbeatTime) && dyn(c.lastHeartbeatTime) != null)
                    && [timestamp(dyn(next.lastHeartbeatTime)) - timestamp(dyn(last.lastHeartbeatTime))].all(age,
                      age >= duration('0s') && age < duration('%ds')))))
                ? []
                : [JSONPatch{op: 'replace', path: '/status/conditions', value: oldObject.status.conditions}]\
                """.formatted(NodeStatusRewrite.HEARTBEAT_EVERY.toSeconds());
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
