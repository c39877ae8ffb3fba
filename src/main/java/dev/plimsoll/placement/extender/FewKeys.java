package dev.plimsoll.placement.extender;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.plimsoll.cluster.BadInputException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a body whose keys nearly all differ. Jackson gives offsets in bytes only while it keeps a table of every key,
 * and such a body would fill the heap with that. Nodes share their keys.
 */
final class FewKeys extends JsonParserDelegate {
    /** A smaller body cannot do harm, and is spared the counting. */
    private static final int LARGEST_UNCOUNTED = 8 << 20;

    private static final int MOST_KEY_BYTES = 4 << 20;
    private static final int OVERHEAD_PER_KEY = 64;

    private final Set<String> keys = new HashSet<>();
    private int keyBytes;

    private FewKeys(JsonParser parser) {
        super(parser);
    }

    static JsonParser in(JsonParser parser, int bodyLength) {
        return bodyLength > LARGEST_UNCOUNTED ? new FewKeys(parser) : parser;
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
        JsonToken token = delegate.nextToken();
        if (token == JsonToken.FIELD_NAME && keys.add(currentName())) {
            keyBytes += currentName().length() + OVERHEAD_PER_KEY;
            if (keyBytes > MOST_KEY_BYTES) {
                throw new BadInputException("the body is too complex: it has too many different keys");
            }
        }
        return token;
    }

    @Override
    public @Nullable String nextFieldName() throws IOException {
        return nextToken() == JsonToken.FIELD_NAME ? currentName() : null;
    }

    @Override
    public JsonParser skipChildren() throws IOException {
        if (currentToken().isStructStart()) {
            int depth = getParsingContext().getNestingDepth();
            while (getParsingContext().getNestingDepth() >= depth) {
                nextToken();
            }
        }
        return this;
    }
}
