package dev.plimsoll.applyset.verbs;

import java.util.List;

/** Removes objects. One that is already absent counts as removed. In an ensuring pass it stands for "must be absent". */
public interface Destroyer extends Ensurer {
    void destroy(Client client);

    @Override
    default void ensure(Client client) {
        destroy(client);
    }

    /** Destroys in the given order, when asked to, and stops at the first error. */
    static Destroyer all(List<? extends Destroyer> parts) {
        return new InOrder(List.copyOf(parts));
    }

    record InOrder(List<Destroyer> parts) implements Destroyer {
        @Override
        public List<Change> changes() {
            return Ensurer.all(parts).changes();
        }

        @Override
        public void destroy(Client client) {
            Verb.DESTROY.run(() -> parts.forEach(part -> part.destroy(client)));
        }
    }
}
