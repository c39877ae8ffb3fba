package dev.plimsoll.feature.resourcesets;

import com.google.common.base.Ascii;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.write.Plan;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * What one pass over a set came to.
 *
 * @param ready True, False or Unknown
 */
record SetStatus(String ready, String reason, String message, Collection<ObjectRef> held) {
    private static final int LONGEST_MESSAGE = 2048;

    static SetStatus failed(String reason, String message, Collection<ObjectRef> held) {
        return new SetStatus("False", reason, message, held);
    }

    boolean failed() {
        return ready.equals("False");
    }

    Plan statusOf(StoredSet set, Instant now) {
        List<Condition> conditions = new Conditions(set.object(), now)
                .add("Ready", ready, reason, Ascii.truncate(message, LONGEST_MESSAGE, "..."))
                .list();
        List<ResourceSet.Held> resources = held.stream()
                .sorted(Comparator.comparing(ObjectRef::toString))
                .map(ResourceSet.Held::of)
                .toList();
        return Plan.status(
                ResourceSet.TYPE,
                set.object(),
                new ResourceSet.Status(set.generation(), conditions, resources.size(), resources));
    }
}
