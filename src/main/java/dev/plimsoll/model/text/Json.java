package dev.plimsoll.model.text;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;

/** The one JSON mapper, and the few tree operations that planning needs. */
public final class Json {
    public static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            // It would print 2920.00 as 2.92E+3.
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private Json() {}

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static ObjectNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    /**
     * Binds a tree, or throws a {@link BadInputException} naming the field, from {@code path} down, that does not fit.
     */
    public static <T> T bind(JsonNode value, Class<T> type, String path) {
        try {
            return MAPPER.treeToValue(value.isMissingNode() || value.isNull() ? object() : value, type);
        } catch (JsonProcessingException e) {
            throw new BadInputException(wrongType(path, e), e);
        }
    }

    /** The message for a failed binding, naming the field from {@code path} down. */
    public static String wrongType(String path, JsonProcessingException failure) {
        StringBuilder field = new StringBuilder(path);
        if (failure instanceof JsonMappingException mapping) {
            mapping.getPath()
                    .forEach(step -> field.append(
                            step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName()));
        }
        return field + ": the value has the wrong type";
    }

    /** Equality that ignores how a number is stored: a parsed 1 is an int, a bound one may be a long. */
    public static boolean same(JsonNode a, JsonNode b) {
        return a.equals(Json::compareScalars, b);
    }

    private static int compareScalars(JsonNode a, JsonNode b) {
        if (a.isNumber() && b.isNumber()) {
            return a.decimalValue().compareTo(b.decimalValue());
        }
        return a.equals(b) ? 0 : 1;
    }

    /** The RFC 7386 merge patch that turns {@code current} into {@code desired}; empty when they are the same. */
    public static ObjectNode mergePatch(JsonNode current, JsonNode desired) {
        ObjectNode patch = object();
        current.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !desired.has(key))
                .forEach(patch::putNull);
        desired.forEachEntry((key, wanted) -> {
            JsonNode present = current.path(key);
            if (!same(present, wanted)) {
                patch.set(
                        key, present.isObject() && wanted.isObject() ? mergePatch(present, wanted) : wanted.deepCopy());
            }
        });
        return patch;
    }

    /** An object of strings, such as labels; empty if it is absent. */
    public static Map<String, String> strings(JsonNode object) {
        Map<String, String> values = new LinkedHashMap<>();
        object.forEachEntry((key, value) -> values.put(key, value.asText()));
        return values;
    }
}
