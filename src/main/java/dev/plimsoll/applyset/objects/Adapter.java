package dev.plimsoll.applyset.objects;

import dev.plimsoll.applyset.dryrun.ObjectQuerier;
import dev.plimsoll.applyset.prune.Removal;
import dev.plimsoll.applyset.verbs.ApplyOptions;
import dev.plimsoll.applyset.verbs.Destroyer;
import dev.plimsoll.applyset.verbs.Logged;
import dev.plimsoll.applyset.verbs.Monitor;
import dev.plimsoll.applyset.verbs.Querier;
import org.jboss.logging.Logger;

/** Makes a querier or a destroyer for one parsed manifest, with no API call. */
@FunctionalInterface
public interface Adapter<T> {
    T adapt(Monitor monitor, SetObject desired);

    /** The objects join the set with this id; an empty one leaves membership as it is. */
    static Adapter<Querier> ensuring(String setId, ApplyOptions options) {
        return (monitor, desired) -> Logged.querier(
                monitor.about(desired.ref()), Logger.Level.DEBUG, new ObjectQuerier(desired, setId, options));
    }

    static Adapter<Destroyer> destroying(String reason) {
        return (monitor, unwanted) -> Logged.destroyer(monitor.about(unwanted.ref()), new Removal(unwanted, reason));
    }
}
