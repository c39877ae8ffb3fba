package dev.plimsoll.applyset.inventory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.DeadWebhook;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.StepRunner;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Adds the manifests' kinds and namespaces to the inventory before any member is written. If a dead webhook of the set
 * refuses that write too, the members that are on record already go first, as they may mend it.
 */
public final class InventoryExtension implements Ensurer {
    private final InventoryStore store;
    private final Optional<ObjectNode> seen;
    private final SetInventory wanted;
    private final Predicate<ApiException> setMayMend;
    private boolean pending;

    public InventoryExtension(
            InventoryStore store, Optional<ObjectNode> seen, SetInventory wanted, Predicate<ApiException> setMayMend) {
        this.store = store;
        this.seen = seen;
        this.wanted = wanted;
        this.setMayMend = setMayMend;
    }

    /** So that a plan, too, says when a new inventory has nowhere to go. */
    public void requireAccepted(Api api) {
        for (Step step : seen.isEmpty() ? plan().steps() : List.<Step>of()) {
            Outcome outcome = new StepRunner(api).rehearse(step);
            if (outcome.result() == Outcome.Result.FAILED) {
                throw new PlanException(
                        "cannot keep the set's inventory in " + store.parent() + ": " + outcome.problem(),
                        outcome.error());
            }
        }
    }

    @Override
    public List<Change> changes() {
        return List.of();
    }

    @Override
    public Plan plan() {
        return store.extend(seen, wanted);
    }

    @Override
    public void ensure(Client client) {
        if (plan().isEmpty()) {
            return;
        }
        try {
            store.update(client, now -> store.extend(now, wanted));
            pending = false;
        } catch (PlanException e) {
            pending = e.refusal().filter(DeadWebhook::caused).filter(setMayMend).isPresent();
            if (!pending) {
                throw e;
            }
        }
    }

    /** Whether the object may be written, because a later run would find it. Tries the write again if need be. */
    public boolean covers(Client client, ObjectRef ref) {
        if (!pending || store.extend(seen, SetInventory.of(List.of(ref))).isEmpty()) {
            return true;
        }
        ensure(client);
        return !pending;
    }
}
