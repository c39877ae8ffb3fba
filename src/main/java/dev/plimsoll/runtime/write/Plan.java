package dev.plimsoll.runtime.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.model.text.Json;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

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

    /** Makes the stored object's whole status the desired one. Controllers use the {@link StatusWriter}. */
    public static Plan status(StatusUpdate update) {
        JsonNode object = update.object();
        ObjectNode changes = update.changes();
        if (changes.isEmpty()) {
            return EMPTY;
        }
        ObjectNode patch = Json.object().set("status", changes);
        return of(new Step.Patch(
                update.type().of(object), "status", Precondition.of(object), patch, "update its status"));
    }

    /** Deletes, in order, those that {@code stored} finds, unless they have changed since. */
    public static Plan deleting(List<ObjectRef> refs, Function<ObjectRef, Optional<ObjectNode>> stored, String reason) {
        return new Plan(refs.stream()
                .<Step>flatMap(ref ->
                        stored.apply(ref).map(found -> new Step.Delete(ref, Precondition.of(found), reason)).stream())
                .toList());
    }

    public Plan then(Plan next) {
        return concat(List.of(this, next));
    }

    public boolean isEmpty() {
        return steps.isEmpty();
    }
}
