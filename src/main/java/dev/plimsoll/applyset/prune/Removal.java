package dev.plimsoll.applyset.prune;

import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Destroyer;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.List;

/** Deletes one object: the very one that was read if it carries a UID, else whichever has the name. */
public record Removal(SetObject unwanted, String reason) implements Destroyer {
    @Override
    public List<Change> changes() {
        ObjectRef target = unwanted.ref();
        String uid = unwanted.body().at("/metadata/uid").asText();
        if (unwanted.body().path("metadata").has("deletionTimestamp")) {
            return List.of(new Change(target, Change.Action.DELETE, true, "already going", List.of(), uid, Plan.EMPTY));
        }
        String note = reason;
        if (SetObject.isContainer(target)) {
            String contents = target.type().equals(ResourceType.NAMESPACE) ? "in it" : "of its kind";
            note += (reason.isEmpty() ? "" : "; ") + "every object " + contents + " goes too";
        }
        Plan plan = Plan.of(new Step.Delete(target, Precondition.uid(uid), reason));
        return List.of(new Change(target, Change.Action.DELETE, true, note, List.of(), uid, plan));
    }

    @Override
    public void destroy(Client client) {
        changes().forEach(change -> change.ensure(client));
    }
}
