package dev.plimsoll.applyset.inventory;

import com.google.common.base.Throwables;
import dev.plimsoll.applyset.dryrun.Prerequisites;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Plan;
import java.util.List;

/**
 * Writes the wider inventory before any member. If a dead webhook of the set refuses that write too, the members that
 * are on record already go first, as they may mend it.
 */
public final class InventoryExtension implements Ensurer {
    private final Ensurer write;
    private final ObjectRef parent;
    private final SetInventory recorded;
    private final Prerequisites prerequisites;
    private boolean pending;

    public InventoryExtension(Ensurer write, ObjectRef parent, SetInventory recorded, Prerequisites prerequisites) {
        this.write = write;
        this.parent = parent;
        this.recorded = recorded;
        this.prerequisites = prerequisites;
    }

    @Override
    public List<Change> changes() {
        return List.of();
    }

    @Override
    public Plan plan() {
        return write.plan();
    }

    @Override
    public void ensure(Client client) {
        try {
            write.ensure(client);
            pending = false;
        } catch (PlanException e) {
            pending = Throwables.getRootCause(e) instanceof ApiException error
                    && Prerequisites.isFailedCall(error)
                    && !prerequisites
                            .of(new SetObject(parent, parent.skeleton()), error)
                            .isEmpty();
            if (!pending) {
                throw e;
            }
        }
    }

    /** Whether the object may be written, because a later run would find it. Tries the write again if need be. */
    public boolean covers(Client client, ObjectRef ref) {
        boolean onRecord = recorded.kinds().contains(GroupKind.of(ref.type()))
                && (ref.namespace().isEmpty()
                        || ref.namespace().equals(parent.namespace())
                        || recorded.namespaces().contains(ref.namespace()));
        if (pending && !onRecord) {
            ensure(client);
        }
        return onRecord || !pending;
    }
}
