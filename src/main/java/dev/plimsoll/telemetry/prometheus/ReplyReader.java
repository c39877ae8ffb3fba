package dev.plimsoll.telemetry.prometheus;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.google.common.base.Ascii;
import dev.plimsoll.model.text.BoundedJson;
import dev.plimsoll.telemetry.SourceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads the reply to a query as it arrives, and keeps of each series only the labels that were asked for. */
abstract class ReplyReader {
    private static final JsonFactory JSON =
            BoundedJson.factory(BoundedJson.ANY_NUMBER_OF_TOKENS, 256 * 1024).build();

    /** No name with a port is longer. */
    private static final int LONGEST_LABEL = 260;

    private static final int LONGEST_ERROR = 1000;
    private static final int LONGEST_WARNING = 300;
    static final int SERIES_DEPTH = 4;
    private static final Set<String> HEADINGS = Set.of("status", "errorType", "error", "resultType", "isPartial");

    /** Each server words its limits on samples, series, chunks and bytes differently. */
    private static final Pattern OVER_A_LIMIT = Pattern.compile("(?i)too many|too large|limit|exceed");

    private final List<String> wantedLabels;
    private final JsonParser parser;
    private final Map<String, String> headings = new HashMap<>();
    private final Map<String, String> labels = new HashMap<>();
    private boolean malformed;

    ReplyReader(List<String> wantedLabels) {
        this.wantedLabels = wantedLabels;
        try {
            parser = JSON.createNonBlockingByteArrayParser();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A value in a series, outside its labels. */
    abstract void readPoint(JsonParser value, JsonStreamContext place) throws IOException;

    abstract void endSeries(Map<String, String> labels);

    /** May throw a {@link SourceException}, to end the call early. */
    final void feed(byte[] chunk) {
        if (malformed) {
            return;
        }
        try {
            ((ByteArrayFeeder) parser.getNonBlockingInputFeeder()).feedInput(chunk, 0, chunk.length);
            for (JsonToken token = parser.nextToken(); token != JsonToken.NOT_AVAILABLE; token = parser.nextToken()) {
                read(token, parser.getParsingContext());
            }
        } catch (IOException e) {
            malformed = true;
        }
    }

    private void read(JsonToken token, JsonStreamContext place) throws IOException {
        int depth = place.getNestingDepth();
        if (token == JsonToken.END_OBJECT && depth == SERIES_DEPTH - 1) {
            if (under(place, "result")) {
                endSeries(labels);
            }
            labels.clear();
        } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
            readValue(place, depth);
        }
    }

    private void readValue(JsonStreamContext place, int depth) throws IOException {
        String key = String.valueOf(place.getCurrentName());
        if (depth == SERIES_DEPTH + 1 && under(place, "metric")) {
            if (wantedLabels.contains(key)) {
                labels.put(key, Ascii.truncate(parser.getText(), LONGEST_LABEL, "..."));
            }
        } else if (depth > SERIES_DEPTH) {
            readPoint(parser, place);
        } else if (HEADINGS.contains(key) && depth == (key.equals("resultType") ? 2 : 1)) {
            headings.put(key, Ascii.truncate(parser.getText(), LONGEST_ERROR, "..."));
        } else if (depth == 2 && under(place, "warnings")) {
            headings.putIfAbsent("warnings", Ascii.truncate(parser.getText(), LONGEST_WARNING, "..."));
        }
    }

    static boolean under(JsonStreamContext place, String key) {
        return key.equals(place.getParent().getCurrentName());
    }

    /** After the last chunk: the type of the result, or a {@link SourceException} if there is none. */
    final String resultType(int httpStatus) {
        if (malformed || !parser.getParsingContext().inRoot()) {
            headings.clear();
        }
        // Only Prometheus's own error is quoted, so that status cannot be used to read other servers' pages.
        if (headings.containsKey("errorType")) {
            throw new SourceException(
                    failure(httpStatus), "Prometheus refused the query: " + headings.getOrDefault("error", ""));
        }
        if (httpStatus != 200 || !"success".equals(headings.get("status"))) {
            throw new SourceException(
                    failure(httpStatus),
                    "HTTP " + httpStatus + ", not a query result; check the URL and the credentials");
        }
        return headings.getOrDefault("resultType", "");
    }

    private SourceException.Kind failure(int httpStatus) {
        if (httpStatus == 504 || "timeout".equals(headings.get("errorType"))) {
            return SourceException.Kind.TIMEOUT;
        }
        if (httpStatus == 429 || httpStatus == 502 || httpStatus == 503) {
            return SourceException.Kind.BUSY;
        }
        return httpStatus == 413
                        || OVER_A_LIMIT
                                .matcher(headings.getOrDefault("error", ""))
                                .find()
                ? SourceException.Kind.TOO_LARGE
                : SourceException.Kind.OTHER;
    }

    /** Thanos and Mimir warn of a store that did not answer; VictoriaMetrics has a flag for it. Else empty. */
    final String warning() {
        return headings.getOrDefault("warnings", "true".equals(headings.get("isPartial")) ? "isPartial is true" : "");
    }
}
