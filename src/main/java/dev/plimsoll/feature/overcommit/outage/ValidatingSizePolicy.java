package dev.plimsoll.feature.overcommit.outage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.SizeField;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Refuses a status write that would deflate a node because the webhook has not seen it. The floor is the stored
 * allocatable: the scheduler goes on filling a node while Plimsoll is down, so no recorded sum of requests would stay true.
 * A validating policy cannot keep half a write, so one that brings news which cannot wait passes whole.
 */
final class ValidatingSizePolicy {
    static final String REFUSAL =
            "this write would shrink an overcommitted node, and Plimsoll's webhook has not answered."
                    + " The node keeps its size until it does; a change of condition is still accepted";

    /** What every kubelet says in its first seconds, before it has admitted its pods again. */
    private static final String STARTING = String.join(
            "|",
            "status check may not have completed yet",
            "pleg has yet to be successful",
            "CSINode is not yet initialized",
            "missing node capacity");

    /** Under the five minutes after which the pods of an unreachable node are evicted by default. */
    private static final Duration READMISSION = Duration.ofMinutes(4);

    private ValidatingSizePolicy() {}

    static ObjectNode spec() {
        List<SizeField> allocatable = List.of(SizeField.CPU_ALLOCATABLE, SizeField.MEMORY_ALLOCATABLE);
        ObjectNode spec = SizePolicy.matching(
                "lowers-allocatable",
                any(allocatable, field -> SizePolicy.compared(field, SizePolicy.text("oldObject", field)) + " < 0"));
        variable(spec, "resizedByWebhook", any(SizeField.ALL, ValidatingSizePolicy::recordsNewRealSize));
        variable(spec, "reallyShrank", any(allocatable, field -> "!(" + SizePolicy.sameMachine(field) + ")"));
        variable(spec, "conditions", "object.status.?conditions.orValue([])");
        variable(spec, "storedConditions", "oldObject.status.?conditions.orValue([])");
        variable(spec, "changesCondition", """
                variables.conditions.exists(next, !variables.storedConditions.exists(last,
                  last.type == next.type && last.status == next.status && last.?reason == next.?reason))\
                """);
        // Until this is stored, the kubelet mounts no attached volume, and none is detached.
        variable(spec, "changesVolumes", "object.status.?volumesInUse != oldObject.status.?volumesInUse");
        variable(spec, "kubeletIsStarting", """
                variables.conditions.exists(next, next.type == 'Ready' && next.status == 'False'
                  && next.?message.orValue('').matches('%s'))\
                """.formatted(STARTING));
        // A kubelet that was down reports Ready a moment before it admits its pods, and no write of its says that it
        // has. Nothing tells it from one that was only cut off, so both wait.
        variable(spec, "justReturned", """
                variables.storedConditions.exists(last, last.type == 'Ready' && last.status == 'Unknown'
                  && variables.conditions.exists(next, next.type == 'Ready'
                    && [timestamp(dyn(next.lastHeartbeatTime)) - timestamp(dyn(last.lastTransitionTime))].all(age,
                      age > duration('-60s') && age < duration('%ds'))))\
                """.formatted(READMISSION.toSeconds()));
        spec.putArray("validations")
                .addObject()
                .put("expression", """
                        variables.resizedByWebhook || variables.reallyShrank
                        || (variables.changesCondition || variables.changesVolumes)
                          && !variables.kubeletIsStarting && !variables.justReturned\
                        """)
                .put("message", REFUSAL)
                .put("reason", "Forbidden");
        return spec;
    }

    private static String recordsNewRealSize(SizeField field) {
        return "object.metadata.?annotations[?'%s'].orValue(%2$s) != %2$s"
                .formatted(field.realKey(), SizePolicy.recorded(field.realKey()));
    }

    private static String any(List<SizeField> fields, Function<SizeField, String> test) {
        return fields.stream().map(test).collect(Collectors.joining("\n|| "));
    }

    private static void variable(ObjectNode spec, String name, String expression) {
        SizePolicy.addNamed(spec, "variables", name, expression);
    }
}
