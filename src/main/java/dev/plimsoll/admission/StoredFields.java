package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.text.Json;
import java.util.stream.IntStream;

/** Compares only the fields that Plimsoll sets, so that the API server's defaults are no drift. */
public final class StoredFields {
    private StoredFields() {}

    public static boolean cover(JsonNode stored, JsonNode wanted) {
        return cover(stored, wanted, false);
    }

    /** Some hosted clusters append namespace exclusions to every webhook, and would put them back after each write. */
    private static boolean cover(JsonNode stored, JsonNode wanted, boolean mayBeLonger) {
        if (wanted.isObject()) {
            return wanted.propertyStream()
                    .allMatch(field -> cover(
                            stored.path(field.getKey()),
                            field.getValue(),
                            field.getKey().equals("namespaceSelector")
                                    || (mayBeLonger && field.getKey().equals("matchExpressions"))));
        }
        if (wanted.isArray()) {
            return (mayBeLonger || stored.size() == wanted.size())
                    && IntStream.range(0, wanted.size()).allMatch(i -> cover(stored.path(i), wanted.get(i)));
        }
        return Json.same(stored, wanted);
    }
}
