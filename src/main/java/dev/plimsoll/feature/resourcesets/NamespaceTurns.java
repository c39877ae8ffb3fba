package dev.plimsoll.feature.resourcesets;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.model.meta.ObjectRef;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Lets one set of a namespace have a pass at a time, so that one tenant's slow sets cannot take every thread. */
final class NamespaceTurns {
    /** For each namespace that has a pass running, the sets that wait, oldest first. */
    private final Map<String, Set<ObjectRef>> waiting = new HashMap<>();

    /** False if the set must wait; {@link #leave} then gives it back when its turn comes. */
    synchronized boolean enter(ObjectRef set) {
        Set<ObjectRef> line = waiting.putIfAbsent(set.namespace(), new LinkedHashSet<>());
        if (line != null) {
            line.add(set);
        }
        return line == null;
    }

    /** Ends a pass, and gives the sets that waited for it. */
    synchronized Set<ObjectRef> leave(ObjectRef set) {
        return requireNonNull(waiting.remove(set.namespace()));
    }
}
