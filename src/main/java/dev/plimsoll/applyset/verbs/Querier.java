package dev.plimsoll.applyset.verbs;

import dev.plimsoll.runtime.kube.Api;
import java.util.ArrayList;
import java.util.List;

/** Reads the cluster and says what must be written. It stores nothing. */
@FunctionalInterface
public interface Querier {
    Ensurer query(Api api, Queried queried);

    /** Queries in order and stops at the first error; the result ensures in the same order. */
    static Querier all(List<? extends Querier> parts) {
        return (api, queried) -> {
            List<Ensurer> found = new ArrayList<>();
            Verb.QUERY.run(() -> parts.forEach(part -> found.add(part.query(api, queried))));
            return Ensurer.all(found);
        };
    }
}
