package dev.plimsoll.applyset.inventory;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.applyset.verbs.WebhookRetry;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The inventory on a set's parent. It is widened before any member is written and narrowed only after the last is
 * pruned, so a pass that dies anywhere leaves every member findable.
 *
 * @param keeper reads a parent that exists in its own right; null for one that is created and deleted with the set
 */
public record InventoryStore(
        ObjectRef parent, String id, @Nullable Api keeper) {
    private static final String ID = "applyset.kubernetes.io/id";
    private static final String TOOLING = "applyset.kubernetes.io/tooling";
    private static final String TOOL = "plimsoll/";
    private static final int ATTEMPTS = 5;

    /** The parent, unless it is absent. One that is not Plimsoll's is an error. */
    public Optional<ObjectNode> read(Api api) {
        Optional<ObjectNode> found = requireNonNullElse(keeper, api).find(parent);
        if (keeper != null) {
            return Optional.of(found.orElseThrow(() -> new PlanException(parent + " no longer exists")));
        }
        found.ifPresent(object -> {
            String tooling = object.at("/metadata/annotations").path(TOOLING).asText();
            if (!object.at("/metadata/labels").path(ID).asText().equals(id)) {
                throw new PlanException(parent + " exists and is not this set's inventory; choose another name");
            }
            if (!tooling.startsWith(TOOL)) {
                throw new PlanException(parent + " is the inventory of another tool (" + tooling + ")");
            }
        });
        return found;
    }

    /** Adds to whatever is recorded by then. */
    public Ensurer widening(Optional<ObjectNode> seen, SetInventory wanted) {
        Function<Optional<ObjectNode>, Plan> decide = now -> write(
                now,
                now.map(SetInventory::recordedOn).orElse(SetInventory.EMPTY).plus(wanted));
        Plan plan = decide.apply(seen);
        return new Entry(this, plan, !plan.isEmpty(), (api, now) -> decide.apply(now));
    }

    /**
     * Leaves the record alone if another pass has widened it further meanwhile.
     *
     * @param expected what is left if every deletion takes effect at once
     * @param left what really is, asked after the deletions
     */
    public Ensurer narrowing(
            Optional<ObjectNode> seen, SetInventory wide, SetInventory expected, Function<Api, SetInventory> left) {
        Plan plan = texts(wide).equals(texts(expected))
                ? Plan.EMPTY
                : Plan.of(patch(
                        Precondition.uid(seen.map(Precondition::of)
                                .map(Precondition::uid)
                                .orElse("")),
                        expected));
        return new WebhookRetry(new Entry(
                this,
                plan,
                !plan.isEmpty(),
                (api, now) -> isWithin(now, wide) ? write(now, left.apply(api)) : Plan.EMPTY));
    }

    /** The end of a set, unless members are left: those stay on record, so that a later run finds them. */
    public Ensurer closing(
            Optional<ObjectNode> seen, SetInventory wide, SetInventory expected, Function<Api, SetInventory> left) {
        BiFunction<Optional<ObjectNode>, SetInventory, Plan> decide = (now, rest) -> {
            if (!isWithin(now, wide)) {
                return Plan.EMPTY;
            }
            return keeper == null && rest.kinds().isEmpty()
                    ? Plan.of(new Step.Delete(parent, Precondition.of(now.orElseThrow()), "the set is empty"))
                    : write(now, rest);
        };
        return new WebhookRetry(new Entry(
                this,
                decide.apply(seen, expected),
                seen.isPresent(),
                (api, now) -> decide.apply(now, left.apply(api))));
    }

    private boolean isWithin(Optional<ObjectNode> now, SetInventory wide) {
        return now.filter(object ->
                        texts(SetInventory.recordedOn(object).plus(wide)).equals(texts(wide)))
                .isPresent();
    }

    private Map<String, String> texts(SetInventory inventory) {
        return inventory.annotations(parent.namespace());
    }

    private Plan write(Optional<ObjectNode> now, SetInventory inventory) {
        if (now.isEmpty()) {
            return Plan.of(new Step.Create(parent, record(parent.skeleton(), inventory), "start the inventory"));
        }
        return texts(SetInventory.recordedOn(now.get())).equals(texts(inventory))
                ? Plan.EMPTY
                : Plan.of(patch(Precondition.of(now.get()), inventory));
    }

    private Step patch(Precondition precondition, SetInventory inventory) {
        return new Step.Patch(parent, "", precondition, record(Json.object(), inventory), "update the inventory");
    }

    private ObjectNode record(ObjectNode object, SetInventory inventory) {
        object.withObject("/metadata/labels").put(ID, id);
        ObjectNode annotations = object.withObject("/metadata/annotations").put(TOOLING, TOOL + "v1");
        texts(inventory).forEach(annotations::put);
        return object;
    }

    /** One write to the parent, decided again from its latest state. */
    private record Entry(
            InventoryStore ledger, Plan plan, boolean needed, BiFunction<Api, Optional<ObjectNode>, Plan> decide)
            implements Ensurer {
        @Override
        public List<Change> changes() {
            return List.of();
        }

        @Override
        public void ensure(Client client) {
            for (int attempt = 1; needed; attempt++) {
                Optional<Outcome> failed = decide.apply(client.api(), ledger.read(client.api())).steps().stream()
                        .map(client.writer())
                        .filter(outcome -> !outcome.done())
                        .findFirst();
                if (failed.isEmpty()) {
                    return;
                }
                if (failed.get().result() != Outcome.Result.CONFLICT || attempt == ATTEMPTS) {
                    throw PlanException.of(failed.get());
                }
            }
        }
    }
}
