package dev.plimsoll.applyset.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Client;
import dev.plimsoll.applyset.verbs.DeadWebhook;
import dev.plimsoll.applyset.verbs.Ensurer;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Retry;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The inventory on a set's parent. It grows before any member is written and shrinks only after the last is
 * pruned, so a pass that dies anywhere leaves every member findable.
 *
 * @param parentReader reads a parent that exists in its own right; null for one that is created and deleted with the set
 */
public record InventoryStore(ObjectRef parent, @Nullable Api parentReader) {
    private static final String ID = "applyset.kubernetes.io/id";
    private static final String TOOLING = "applyset.kubernetes.io/tooling";
    private static final String TOOL = "plimsoll/";
    private static final Retry ON_CONFLICT = Retry.every(Duration.ofMillis(50), Duration.ofSeconds(2));

    /** The value of the part-of label on members. */
    public String id() {
        ResourceType type = parent.type();
        String identity = String.join(".", parent.name(), parent.namespace(), type.kind(), type.group());
        byte[] digest = Hashing.sha256().hashString(identity, UTF_8).asBytes();
        return "applyset-" + Base64.getUrlEncoder().withoutPadding().encodeToString(digest) + "-v1";
    }

    /** The parent, unless it is absent. One that is not Plimsoll's is an error. */
    public Optional<ObjectNode> read(Api api) {
        Optional<ObjectNode> found = requireNonNullElse(parentReader, api).find(parent);
        if (parentReader != null) {
            return Optional.of(found.orElseThrow(() -> new PlanException(parent + " no longer exists")));
        }
        found.ifPresent(object -> {
            String tooling = object.at("/metadata/annotations").path(TOOLING).asText();
            if (!object.at("/metadata/labels").path(ID).asText().equals(id())) {
                throw new PlanException(parent + " exists and is not this set's inventory; choose another name");
            }
            if (!tooling.startsWith(TOOL)) {
                throw new PlanException(parent + " is the inventory of another tool (" + tooling + ")");
            }
        });
        return found;
    }

    /** Adds to whatever the parent records. */
    Plan extend(Optional<ObjectNode> now, SetInventory wanted) {
        return write(now, SetInventory.recordedOn(now).plus(wanted));
    }

    /**
     * The last write of a pass. Members that are left stay on record, so that a later run finds them; with none, a
     * parent that was made for the set is deleted. It does nothing if another pass has added to the record meanwhile.
     *
     * @param during what is on record while the pass runs
     * @param expected what is left if every deletion takes effect at once
     * @param left what really is, asked after the deletions
     */
    public Ensurer shrinking(SetInventory during, SetInventory expected, Function<Api, SetInventory> left) {
        ObjectNode planned = record(parent.skeleton(), during);
        return new Ensurer() {
            @Override
            public List<Change> changes() {
                return List.of();
            }

            @Override
            public Plan plan() {
                return shrink(planned, expected);
            }

            @Override
            public void ensure(Client client) {
                Function<Optional<ObjectNode>, Plan> decide =
                        now -> isWithin(now, during) ? shrink(now.orElseThrow(), left.apply(client.api())) : Plan.EMPTY;
                DeadWebhook.retrying(client, () -> update(client, decide));
            }
        };
    }

    private boolean isWithin(Optional<ObjectNode> now, SetInventory bound) {
        return now.isPresent()
                && texts(SetInventory.recordedOn(now).plus(bound)).equals(texts(bound));
    }

    private Plan shrink(ObjectNode stored, SetInventory left) {
        return parentReader == null && left.kinds().isEmpty()
                ? Plan.of(new Step.Delete(parent, Precondition.of(stored), "the set is empty"))
                : write(Optional.of(stored), left);
    }

    /** One write to the parent, decided again from its latest state after a conflict. */
    void update(Client client, Function<Optional<ObjectNode>, Plan> decide) {
        Optional<Outcome> failed = ON_CONFLICT.until(
                () -> decide.apply(read(client.api())).steps().stream()
                        .map(client.writer())
                        .filter(outcome -> !outcome.done())
                        .findFirst(),
                failure -> failure.isEmpty() || failure.get().result() != Outcome.Result.CONFLICT);
        if (failed.isPresent()) {
            throw PlanException.of(failed.get());
        }
    }

    private Map<String, String> texts(SetInventory inventory) {
        return inventory.annotations(parent.namespace());
    }

    private Plan write(Optional<ObjectNode> now, SetInventory inventory) {
        if (now.isEmpty()) {
            return Plan.of(new Step.Create(parent, record(parent.skeleton(), inventory), "start the inventory"));
        }
        ObjectNode patch = record(Json.object(), inventory);
        return texts(SetInventory.recordedOn(now)).equals(texts(inventory))
                ? Plan.EMPTY
                : Plan.of(new Step.Patch(parent, "", Precondition.of(now.get()), patch, "update the inventory"));
    }

    private ObjectNode record(ObjectNode object, SetInventory inventory) {
        object.withObject("/metadata/labels").put(ID, id());
        ObjectNode annotations = object.withObject("/metadata/annotations").put(TOOLING, TOOL + "v1");
        texts(inventory).forEach(annotations::put);
        return object;
    }
}
