package dev.plimsoll.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** What the API server does with a merge patch, for tests that have none. */
public final class MergePatch {
    private MergePatch() {}

    public static void merge(ObjectNode target, JsonNode patch) {
        patch.forEachEntry((key, value) -> {
            if (value.isNull()) {
                target.remove(key);
            } else if (value.isObject()) {
                merge(target.withObjectProperty(key), value);
            } else {
                target.set(key, value);
            }
        });
    }
}
