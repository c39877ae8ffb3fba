package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardIndex;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stored guards, and those that have just gone. Deleting the CustomResourceDefinition deletes every guard, though no
 * owner of one asked for that; tools do so to replace a definition. Such guards stay in force for a while, so that busy
 * pods are not free until they are restored.
 */
final class GuardStore {
    static final Duration KEPT_WITHOUT_DEFINITION = Duration.ofMinutes(5);

    /** The webhook must go on approving a namespace's evictions until every API server has dropped its policy. */
    private static final Duration NAMESPACE_KEPT = Duration.ofSeconds(3);

    private enum Cause {
        NOT_KNOWN_YET,
        DEFINITION_DELETED,
        GUARD_DELETED
    }

    private record Removed(Parsed<Guard> guard, Instant at, Cause cause) {}

    private final String ownNamespace;
    private final Map<ObjectRef, Parsed<Guard>> present = new HashMap<>();
    private final Map<ObjectRef, Removed> removed = new HashMap<>();
    private @Nullable GuardIndex index;

    GuardStore(String ownNamespace) {
        this.ownNamespace = ownNamespace;
    }

    synchronized void changed(@Nullable Parsed<Guard> before, @Nullable Parsed<Guard> after, Instant now) {
        if (after != null) {
            present.put(after.ref(), after);
            removed.remove(after.ref());
        } else if (before != null) {
            present.remove(before.ref());
            if (before.spec().isPresent()) {
                removed.put(before.ref(), new Removed(before, now, Cause.NOT_KNOWN_YET));
            }
        }
        if (before == null || after == null || !before.revision().equals(after.revision())) {
            index = null;
        }
    }

    /** Guards whose removal awaits {@link #recordCause}. They are in force until then. */
    synchronized List<Parsed<Guard>> awaitingCause() {
        return removed.values().stream()
                .filter(gone -> gone.cause() == Cause.NOT_KNOWN_YET)
                .map(Removed::guard)
                .toList();
    }

    /** Takes the definition as it was read after the guard had gone. Returns whether the guard is kept. */
    synchronized boolean recordCause(Parsed<Guard> guard, Optional<ObjectNode> definition) {
        boolean kept = definition
                .map(stored -> stored.path("metadata"))
                .filter(metadata -> !metadata.has("deletionTimestamp"))
                .filter(metadata -> metadata.path("creationTimestamp")
                                .asText()
                                .compareTo(guard.createdAt().toString())
                        <= 0)
                .isEmpty();
        Cause cause = kept ? Cause.DEFINITION_DELETED : Cause.GUARD_DELETED;
        removed.computeIfPresent(
                guard.ref(), (key, gone) -> gone.guard().equals(guard) ? new Removed(guard, gone.at(), cause) : gone);
        index = null;
        return kept;
    }

    /** Returns whether anything was forgotten. */
    synchronized boolean expire(Instant now) {
        boolean any = removed.values()
                .removeIf(gone -> !now.isBefore(gone.at()
                        .plus(gone.cause() == Cause.GUARD_DELETED ? NAMESPACE_KEPT : KEPT_WITHOUT_DEFINITION)));
        if (any) {
            index = null;
        }
        return any;
    }

    synchronized GuardIndex index() {
        if (index == null) {
            Stream<Parsed<Guard>> kept = removed.values().stream()
                    .filter(gone -> gone.cause() != Cause.GUARD_DELETED)
                    .map(Removed::guard);
            index = GuardIndex.of(Stream.concat(present.values().stream(), kept).toList(), ownNamespace);
        }
        return index;
    }

    synchronized Set<String> namespaces() {
        Set<String> namespaces = new HashSet<>(index().byNamespace().keySet());
        removed.values().forEach(gone -> namespaces.add(gone.guard().ref().namespace()));
        return namespaces;
    }
}
