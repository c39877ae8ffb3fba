package dev.plimsoll.applyset.verbs;

import java.util.List;

/** Removes objects. One that is already absent counts as removed. */
public interface Destroyer {
    List<Change> changes();

    void destroy(Client client);

    /** "Must be absent", as a part of an ensuring pass. */
    default Ensurer asEnsurer() {
        return new Absent(this);
    }

    /** Destroys in the given order, when asked to, and stops at the first error. */
    static Destroyer all(List<? extends Destroyer> parts) {
        return new All(List.copyOf(parts));
    }

    record All(List<Destroyer> parts) implements Destroyer {
        @Override
        public List<Change> changes() {
            return parts.stream().flatMap(part -> part.changes().stream()).toList();
        }

        @Override
        public void destroy(Client client) {
            Verb.DESTROY.run(() -> parts.forEach(part -> part.destroy(client)));
        }
    }

    record Absent(Destroyer destroyer) implements Ensurer {
        @Override
        public List<Change> changes() {
            return destroyer.changes();
        }

        @Override
        public void ensure(Client client) {
            destroyer.destroy(client);
        }
    }
}
