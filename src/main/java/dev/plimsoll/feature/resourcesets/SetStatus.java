package dev.plimsoll.feature.resourcesets;

import com.google.common.base.Ascii;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.model.text.Json;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * What one pass over a set came to.
 *
 * @param ready True, False or Unknown
 */
record SetStatus(String ready, String reason, String message, Collection<ObjectRef> members) {
    private static final int LONGEST_MESSAGE = 2048;

    /** As the stored status lists them. */
    static List<ObjectRef> membersOf(Parsed<?> set) {
        return set.object()
                .at("/status/resources")
                .valueStream()
                .map(member -> Json.bind(member, ResourceSet.Member.class, "status.resources")
                        .ref())
                .toList();
    }

    static SetStatus failed(String reason, String message, Collection<ObjectRef> members) {
        return new SetStatus("False", reason, message, members);
    }

    boolean failed() {
        return ready.equals("False");
    }

    StatusUpdate update(Parsed<?> set, Instant now) {
        List<Condition> conditions = new Conditions(set.object(), now)
                .add("Ready", ready, reason, Ascii.truncate(message, LONGEST_MESSAGE, "..."))
                .list();
        List<ResourceSet.Member> resources = members.stream()
                .sorted(Comparator.comparing(ObjectRef::toString))
                .map(ResourceSet.Member::of)
                .toList();
        return set.withStatus(new ResourceSet.Status(set.generation(), conditions, resources.size(), resources));
    }
}
