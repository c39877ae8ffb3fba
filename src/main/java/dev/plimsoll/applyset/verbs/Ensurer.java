package dev.plimsoll.applyset.verbs;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.write.Plan;
import java.util.List;

/** What a query found must be written, which may be nothing. It can be inspected, and run more than once. */
public interface Ensurer {
    /** What happens to each object, in order; unchanged ones too. */
    List<Change> changes();

    /** Throws a {@link PlanException} at the first write that fails. Nothing is rolled back. */
    void ensure(Client client);

    /** Every write, in order. */
    default Plan plan() {
        return Plan.concat(changes().stream().map(Change::plan).toList());
    }

    /** The objects that are wanted, and so exist once this has been ensured. */
    default List<ObjectRef> applied() {
        return changes().stream()
                .filter(change -> change.action() != Change.Action.DELETE && change.action() != Change.Action.KEEP)
                .map(Change::target)
                .toList();
    }

    default List<Change> blocked() {
        return changes().stream()
                .filter(change -> change.action() == Change.Action.BLOCKED)
                .toList();
    }

    /** Ensures in order, and writes nothing at all if any part is blocked. */
    static Ensurer all(List<? extends Ensurer> parts) {
        return new All(List.copyOf(parts));
    }

    record All(List<Ensurer> parts) implements Ensurer {
        @Override
        public List<Change> changes() {
            return parts.stream().flatMap(part -> part.changes().stream()).toList();
        }

        @Override
        public Plan plan() {
            return Plan.concat(parts.stream().map(Ensurer::plan).toList());
        }

        @Override
        public void ensure(Client client) {
            List<Change> blocked = blocked();
            if (!blocked.isEmpty()) {
                throw new PlanException(blocked.stream()
                        .map(change -> change.target() + ": " + change.note())
                        .collect(joining("\n  ", "nothing was changed, because of\n  ", "")));
            }
            Verb.ENSURE.run(() -> parts.forEach(part -> part.ensure(client)));
        }
    }
}
