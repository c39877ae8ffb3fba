package dev.plimsoll.applyset.verbs;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What the queriers of one pass have found, for those after them. One thread uses it. */
public final class Queried {
    private final Map<String, Object> found = new HashMap<>();

    public void publish(String key, Object value) {
        found.put(key, value);
    }

    /** Empty if nothing was published under the key; something of another type is an error. */
    public <T> Optional<T> find(String key, Class<T> type) {
        Object value = found.get(key);
        if (value != null && !type.isInstance(value)) {
            throw new PlanException(key + " was queried, but is no " + type.getSimpleName());
        }
        return Optional.ofNullable(type.cast(value));
    }

    public <T> T get(String key, Class<T> type) {
        return find(key, type).orElseThrow(() -> new PlanException(key + " has not been queried yet"));
    }
}
