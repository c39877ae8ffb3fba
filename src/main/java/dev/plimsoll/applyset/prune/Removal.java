package dev.plimsoll.applyset.prune;

import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.DeadWebhook;
import dev.plimsoll.applyset.verbs.Destroyer;
import dev.plimsoll.applyset.verbs.Verb;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.List;

/**
 * Deletes one object: the very one that was read if it carries a UID, else whichever has the name.
 *
 * @param reason why it goes or is kept, or empty
 */
public record Removal(SetObject member, boolean kept, String reason) implements Destroyer {
    @Override
    public List<Change> changes() {
        ObjectRef target = member.ref();
        if (kept) {
            return List.of(Change.withoutWrite(target, Action.KEEP, reason, List.of()));
        }
        if (member.terminating()) {
            return List.of(
                    new Change(target, Action.DELETE, true, "already going", List.of(), member.uid(), Plan.EMPTY));
        }
        String note = reason;
        if (SetObject.isContainer(target)) {
            String contents = target.type().equals(ResourceType.NAMESPACE) ? "in it" : "of its kind";
            note += (reason.isEmpty() ? "" : "; ") + "every object " + contents + " goes too";
        }
        Plan plan = Plan.of(new Step.Delete(target, Precondition.uid(member.uid()), reason));
        return List.of(new Change(target, Action.DELETE, true, note, List.of(), member.uid(), plan));
    }

    @Override
    public void destroy(Client client) {
        Verb.DESTROY.run(
                member.ref(),
                () -> DeadWebhook.retrying(client, () -> changes().get(0).ensure(client)));
    }
}
