package dev.plimsoll.applyset.verbs;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.plimsoll.model.meta.GroupKind;
import dev.plimsoll.model.meta.ObjectRef;
import java.util.Optional;

/** What the queriers of one pass have found, by object and type, for those after them. One thread uses it. */
public final class Queried {
    private final Table<String, Class<?>, Object> found = HashBasedTable.create();

    public void publish(ObjectRef about, Object value) {
        found.put(GroupKind.identity(about), value.getClass(), value);
    }

    /** Whichever version of the object it was published for. */
    public <T> Optional<T> find(ObjectRef about, Class<T> type) {
        return Optional.ofNullable(type.cast(found.get(GroupKind.identity(about), type)));
    }
}
