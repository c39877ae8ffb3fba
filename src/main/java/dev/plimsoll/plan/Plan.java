package dev.plimsoll.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.ResourceType;
import java.util.Collection;
import java.util.List;

/** Writes in order. A step that would change nothing is left out, so a converged cluster has an empty plan. */
public record Plan(List<Step> steps) {
    public static final Plan EMPTY = new Plan(List.of());

    public Plan {
        steps = List.copyOf(steps);
    }

    public static Plan of(Step... steps) {
        return new Plan(List.of(steps));
    }

    public static Plan concat(Collection<Plan> plans) {
        return new Plan(plans.stream().flatMap(plan -> plan.steps.stream()).toList());
    }

    /** Makes the stored object's whole status equal to {@code desired}, a record or a tree. */
    public static Plan status(ResourceType type, JsonNode object, Object desired) {
        ObjectNode changes = Json.mergePatch(object.path("status"), Json.tree(desired));
        if (changes.isEmpty()) {
            return EMPTY;
        }
        ObjectNode patch = Json.object().set("status", changes);
        return of(new Step.Patch(type.of(object), "status", Precondition.of(object), patch, "update its status"));
    }

    public Plan then(Plan next) {
        return concat(List.of(this, next));
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }
}
