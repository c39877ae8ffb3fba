package dev.plimsoll.model.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.plimsoll.manifest.Manifests;

/**
 * Parsers for JSON that anyone can send. A limit on bytes alone does not bound memory: {@code [{},{},...]} takes thirty
 * times its size as a tree, and Jackson's table of keys outlives the request and grows in quadratic time.
 */
public final class BoundedJson {
    /** For a reader that builds no tree. */
    public static final long ANY_NUMBER_OF_TOKENS = -1;

    /** Three times the longest key of a label. */
    private static final int LONGEST_KEY = 1024;

    private BoundedJson() {}

    /** Text that is skipped may be longer than {@code longestText}, except in a non-blocking parser. */
    public static JsonFactoryBuilder factory(long mostTokens, int longestText) {
        return new JsonFactoryBuilder()
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(Manifests.DEFAULT_MAX_NESTING)
                        .maxNameLength(LONGEST_KEY)
                        .maxStringLength(longestText)
                        .maxTokenCount(mostTokens)
                        .build());
    }

    /** Completes "the body ..." or "its reply ...". */
    public static String problem(JsonProcessingException failure) {
        return failure instanceof StreamConstraintsException
                ? "is too complex: " + failure.getOriginalMessage().replaceFirst(", from `.*`", "")
                : "is not valid JSON: " + failure.getOriginalMessage();
    }
}
