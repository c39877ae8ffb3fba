package dev.plimsoll.applyset;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import dev.plimsoll.applyset.dryrun.Prerequisites;
import dev.plimsoll.applyset.dryrun.ServerRefusal;
import dev.plimsoll.applyset.inventory.InventoryExtension;
import dev.plimsoll.applyset.objects.Adapter;
import dev.plimsoll.applyset.objects.SetObject;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.Monitor;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.applyset.verbs.Queried;
import dev.plimsoll.applyset.verbs.Querier;
import dev.plimsoll.applyset.verbs.Readiness;
import dev.plimsoll.applyset.verbs.Waits;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Applies objects in order. One that the server could not accept beforehand, for a cause that the set itself may remove,
 * is checked again when its turn comes, and is put off until after the others if that cause is still to come.
 */
public final class StagedApply implements Ensurer {
    /** The server's own caches take a moment to see a new policy, definition or role. */
    public static final Duration SETTLING = Duration.ofSeconds(10);

    public static final Duration BETWEEN_ROUNDS = Duration.ofMillis(500);

    private final Adapter<Querier> adapter;
    private final Prerequisites prerequisites;
    private final List<Item> items = new ArrayList<>();
    private BiPredicate<Client, ObjectRef> onRecord = (client, ref) -> true;
    private Ensurer clearing = Ensurer.all(List.of());

    /** One object, with the latest that is known of it. */
    private static final class Item {
        private final SetObject resource;
        private Ensurer planned;
        private List<ObjectRef> waitsFor = List.of();
        private String problem = "";
        private boolean webhookIsDown;

        Item(SetObject resource, Ensurer planned) {
            this.resource = resource;
            this.planned = planned;
        }
    }

    /** Queries every object. */
    StagedApply(
            Api api, Queried queried, List<SetObject> desired, Adapter<Querier> adapter, Prerequisites prerequisites) {
        this.adapter = adapter;
        this.prerequisites = prerequisites;
        desired.forEach(resource -> items.add(new Item(resource, query(api, queried, resource))));
        // Only now is it known what changes: a webhook comes after the objects that it refuses.
        for (Item item : items) {
            ObjectRef ref = item.resource.ref();
            queried.find(ServerRefusal.key(ref), ServerRefusal.class).ifPresent(refusal -> {
                item.waitsFor = prerequisites.of(item.resource, refusal.error());
                if (!item.waitsFor.isEmpty()) {
                    item.planned = refusal.otherwise();
                    queried.publish(GroupKind.identity(ref), refusal.otherwise());
                }
            });
        }
    }

    private Ensurer query(Api api, Queried queried, SetObject resource) {
        return adapter.adapt(Monitor.quiet(), resource).query(api, queried);
    }

    boolean waitsFor(ObjectRef other) {
        return items.stream().anyMatch(item -> item.waitsFor.contains(other));
    }

    /** The removals that must precede the objects that are put off. */
    StagedApply clearingTheWayBy(Ensurer removals) {
        clearing = removals;
        return this;
    }

    /** An object is put off until the inventory lists its kind and namespace. */
    StagedApply recordedBy(InventoryExtension inventory) {
        onRecord = inventory::covers;
        return this;
    }

    @Override
    public List<Change> changes() {
        return Stream.concat(items.stream().map(item -> item.planned), Stream.of(clearing))
                .flatMap(part -> part.changes().stream())
                .toList();
    }

    @Override
    public void ensure(Client client) {
        Set<ObjectRef> written = new HashSet<>();
        List<Item> postponed = new ArrayList<>();
        for (Item item : items) {
            if (!(isSettled(item.planned.changes().get(0)) ? writeAsPlanned(client, item) : attempt(client, item))) {
                if (item.webhookIsDown || !written.containsAll(item.waitsFor)) {
                    postponed.add(item);
                    continue;
                }
                retry(client, new ArrayList<>(List.of(item)));
            }
            written.add(item.resource.ref());
        }
        clearing.ensure(client);
        retry(client, postponed);
    }

    /** A change of several steps rests on the object as it was read, and a deletion must rest on a fresh check. */
    private static boolean isSettled(Change change) {
        return change.verified() && change.plan().steps().size() <= 1;
    }

    /** False if a webhook of the set has stopped answering since the plan, as it may while this apply restarts it. */
    private boolean writeAsPlanned(Client client, Item item) {
        if (awaitsInventory(client, item)) {
            return false;
        }
        try {
            item.planned.ensure(client);
            return true;
        } catch (PlanException e) {
            if (Throwables.getRootCause(e) instanceof ApiException error) {
                noteRefusal(item, error);
                if (item.webhookIsDown) {
                    return false;
                }
            }
            throw e;
        }
    }

    private void retry(Client client, List<Item> pending) {
        Stopwatch total = Stopwatch.createStarted();
        Stopwatch sinceHope = Stopwatch.createStarted();
        while (true) {
            if (pending.removeIf(item -> attempt(client, item))) {
                total.reset().start();
                sinceHope.reset().start();
            }
            if (pending.isEmpty()) {
                return;
            }
            if (pending.stream().anyMatch(item -> item.webhookIsDown) || awaitsRollout(client.api(), pending)) {
                sinceHope.reset().start();
            }
            if (sinceHope.elapsed().compareTo(SETTLING) > 0 || total.elapsed().compareTo(client.patience()) > 0) {
                throw new PlanException("could not apply "
                        + Names.few(pending.stream()
                                .map(item -> item.resource + ": " + item.problem)
                                .toList()));
            }
            Waits.pause(BETWEEN_ROUNDS);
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

    /** Plans the object afresh and writes it. False if the server refused. */
    private boolean attempt(Client client, Item item) {
        if (awaitsInventory(client, item)) {
            return false;
        }
        Queried queried = new Queried();
        Ensurer now = query(client.api(), queried, item.resource);
        if (!now.blocked().isEmpty()) {
            item.problem = now.blocked().get(0).note();
            ServerRefusal refusal = queried.find(ServerRefusal.key(item.resource.ref()), ServerRefusal.class)
                    .orElseThrow(() -> new PlanException(item.resource + ": " + item.problem));
            noteRefusal(item, refusal.error());
            return false;
        }
        try {
            now.ensure(client);
        } catch (PlanException e) {
            if (!(Throwables.getRootCause(e) instanceof ApiException error)) {
                throw e;
            }
            item.problem = String.valueOf(error.getMessage());
            noteRefusal(item, error);
            return false;
        }
        item.planned = now;
        return true;
    }

    private boolean awaitsInventory(Client client, Item item) {
        if (onRecord.test(client, item.resource.ref())) {
            return false;
        }
        item.problem = "the inventory cannot be updated, as a webhook of the set does not answer";
        item.webhookIsDown = true;
        return true;
    }

    private void noteRefusal(Item item, ApiException error) {
        item.waitsFor = prerequisites.of(item.resource, error);
        item.webhookIsDown = Prerequisites.isFailedCall(error) && !item.waitsFor.isEmpty();
    }
}
