package dev.plimsoll.applyset;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import dev.plimsoll.applyset.dryrun.ObjectQuerier;
import dev.plimsoll.applyset.dryrun.Prerequisites;
import dev.plimsoll.applyset.dryrun.ServerRefusal;
import dev.plimsoll.applyset.inventory.InventoryExtension;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.DeadWebhook;
import dev.plimsoll.applyset.verbs.Destroyer;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.applyset.verbs.Querier;
import dev.plimsoll.applyset.verbs.Readiness;
import dev.plimsoll.applyset.verbs.Verb;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Applies objects in order. One that the server could not accept beforehand, for a cause that the set itself may remove,
 * is checked again when its turn comes, and is put off until after the others if that cause is still to come.
 */
final class StagedApply implements Ensurer {
    private final Prerequisites prerequisites;
    private final List<Item> items;
    private BiPredicate<Client, ObjectRef> onRecord = (client, ref) -> true;
    private Destroyer removals = Destroyer.all(List.of());

    /** One object, with the latest that is known of it. */
    private static final class Item {
        private final ObjectQuerier querier;
        private Change planned;
        private List<ObjectRef> waitsFor = List.of();
        private String problem = "";
        private boolean webhookIsDown;

        Item(ObjectQuerier querier, Change planned) {
            this.querier = querier;
            this.planned = planned;
        }
    }

    /** Queries every object. */
    StagedApply(Prerequisites prerequisites, List<SetObject> desired, String setId, ApplyOptions options) {
        this.prerequisites = prerequisites;
        Queried queried = prerequisites.queried();
        List<ObjectQuerier> queriers = desired.stream()
                .map(object -> new ObjectQuerier(object, setId, options))
                .toList();
        List<Change> changes =
                Querier.all(queriers).query(prerequisites.api(), queried).changes();
        items = Streams.zip(queriers.stream(), changes.stream(), Item::new).toList();
        // Only now is it known what changes: a webhook comes after the objects that it refuses.
        for (Item item : items) {
            SetObject object = item.querier.desired();
            Optional<ServerRefusal> refusal = queried.find(object.ref(), ServerRefusal.class);
            if (refusal.isPresent()) {
                item.waitsFor = prerequisites.of(object, refusal.get().error());
                item.planned =
                        item.waitsFor.isEmpty() ? item.planned : refusal.get().otherwise();
                queried.publish(object.ref(), item.planned);
            } else if (item.planned.action() == Change.Action.CREATE) {
                item.waitsFor = prerequisites.holdingAddressOf(object);
            }
        }
    }

    boolean waitsFor(SetObject other) {
        return items.stream().anyMatch(item -> item.waitsFor.contains(other.ref()));
    }

    /** An object is put off until the inventory lists it, and {@code first} precedes the objects that are put off. */
    StagedApply after(InventoryExtension inventory, Destroyer first) {
        onRecord = inventory::covers;
        removals = first;
        return this;
    }

    @Override
    public List<Change> changes() {
        return Stream.concat(items.stream().map(item -> item.planned), removals.changes().stream())
                .toList();
    }

    @Override
    public void ensure(Client client) {
        Set<ObjectRef> written = new HashSet<>();
        List<Item> postponed = new ArrayList<>();
        for (Item item : items) {
            // A change of several steps rests on the object as it was read, and a deletion must rest on a fresh check.
            if (!attempt(
                    client,
                    item,
                    item.planned.verified() && item.planned.plan().steps().size() <= 1)) {
                if (item.webhookIsDown || !written.containsAll(item.waitsFor)) {
                    postponed.add(item);
                    continue;
                }
                retry(client, new ArrayList<>(List.of(item)));
            }
            written.add(item.planned.target());
        }
        removals.destroy(client);
        retry(client, postponed);
    }

    /** Each success starts the time afresh. */
    private void retry(Client client, List<Item> pending) {
        while (!pending.isEmpty()) {
            int before = pending.size();
            Stopwatch nothingToAwait = Stopwatch.createStarted();
            client.retry(client.patience()).until(() -> {
                if (pending.removeIf(item -> attempt(client, item, false))) {
                    return true;
                }
                if (pending.stream().anyMatch(item -> item.webhookIsDown) || awaitsRollout(client.api(), pending)) {
                    nothingToAwait.reset().start();
                }
                return nothingToAwait.elapsed().compareTo(Client.CACHE_LAG) > 0;
            });
            if (pending.size() == before) {
                throw new PlanException("could not apply "
                        + Names.few(pending.stream()
                                .map(item -> item.planned.target() + ": " + item.problem)
                                .toList()));
            }
        }
    }

    private static boolean awaitsRollout(Api api, List<Item> pending) {
        return pending.stream()
                .flatMap(item -> item.waitsFor.stream())
                .filter(Prerequisites::isWorkload)
                .distinct()
                .anyMatch(ref -> api.find(ref)
                        .filter(live -> Readiness.of(ref.type(), live).state() == Readiness.State.WAITING)
                        .isPresent());
    }

    /** Writes the object, as planned or by a new plan. False if the server refused, and may yet accept it. */
    private boolean attempt(Client client, Item item, boolean asPlanned) {
        ObjectRef ref = item.planned.target();
        if (!onRecord.test(client, ref)) {
            item.problem = "the inventory cannot be updated, as a webhook of the set does not answer";
            item.webhookIsDown = true;
            return false;
        }
        Queried queried = new Queried();
        Change change = asPlanned ? item.planned : item.querier.query(client.api(), queried);
        Optional<ServerRefusal> refusal = queried.find(ref, ServerRefusal.class);
        if (refusal.isPresent()) {
            noteRefusal(item, refusal.get().error(), change.note());
            return false;
        }
        try {
            Verb.ENSURE.run(ref, () -> change.ensure(client));
            item.planned = change;
            return true;
        } catch (PlanException e) {
            ApiException error = e.refusal().orElseThrow(() -> e);
            noteRefusal(item, error, String.valueOf(error.getMessage()));
            // A webhook of the set may have stopped answering since the plan, as this apply restarts it.
            if (asPlanned && item.waitsFor.isEmpty()) {
                throw e;
            }
            return false;
        }
    }

    private void noteRefusal(Item item, ApiException error, String problem) {
        item.problem = problem;
        item.waitsFor = prerequisites.of(item.querier.desired(), error);
        item.webhookIsDown = DeadWebhook.caused(error) && !item.waitsFor.isEmpty();
    }
}
