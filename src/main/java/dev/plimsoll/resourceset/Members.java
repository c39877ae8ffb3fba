package dev.plimsoll.resourceset;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.plan.ApplySet;
import dev.plimsoll.plan.Precondition;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** Reads the objects that a set holds, with one list for each kind and namespace. */
final class Members {
    private Members() {}

    static Map<ObjectRef, Precondition> read(Api asAccount, String setId, Collection<ObjectRef> held) {
        Map<ObjectRef, Precondition> found = new HashMap<>();
        for (ObjectRef place :
                held.stream().map(ref -> ref.type().named(ref.namespace(), "")).collect(toSet())) {
            try {
                asAccount.list(place.type(), place.namespace(), ApplySet.PART_OF + "=" + setId).stream()
                        .filter(ApplySet::wasApplied)
                        .forEach(object -> found.put(place.type().of(object), Precondition.of(object)));
            } catch (ApiException e) {
                if (!e.notFound()) {
                    throw e;
                }
            }
        }
        return found;
    }
}
