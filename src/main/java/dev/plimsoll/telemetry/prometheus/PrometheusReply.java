package dev.plimsoll.telemetry.prometheus;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.google.common.base.Ascii;
import dev.plimsoll.model.text.BoundedJson;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.telemetry.QueryResult;
import dev.plimsoll.telemetry.Sample;
import dev.plimsoll.telemetry.SourceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the reply to an instant query as it arrives, keeping only each series' node and value. */
final class PrometheusReply {
    private static final JsonFactory JSON =
            BoundedJson.factory(BoundedJson.ANY_NUMBER_OF_TOKENS, 256 * 1024).build();

    /** Ten times the largest supported cluster. */
    private static final int MOST_SERIES = 50_000;

    /** No name with a port is longer. */
    private static final int LONGEST_SUBJECT = 260;

    private static final int LONGEST_ERROR = 1000;
    private static final int LONGEST_WARNING = 300;
    private static final int SERIES_DEPTH = 4;
    private static final Set<String> HEADINGS = Set.of("status", "errorType", "error", "resultType", "isPartial");

    private final List<String> nodeLabels;
    private final JsonParser parser;
    private final Map<String, String> headings = new HashMap<>();
    private final List<Sample> samples = new ArrayList<>();
    private final Map<String, String> labels = new HashMap<>();
    private @Nullable BigDecimal value;
    private boolean malformed;

    /** The first of the labels that a series has names its node. */
    PrometheusReply(List<String> nodeLabels) {
        this.nodeLabels = nodeLabels;
        try {
            parser = JSON.createNonBlockingByteArrayParser();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Throws a {@link SourceException} as soon as there are too many series. */
    void feed(byte[] chunk) {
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
            endSeries(under(place, "result"));
        } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
            readValue(place, depth);
        }
    }

    private void readValue(JsonStreamContext place, int depth) throws IOException {
        String key = String.valueOf(place.getCurrentName());
        if (HEADINGS.contains(key) && depth == (key.equals("resultType") ? 2 : 1)) {
            headings.put(key, Ascii.truncate(parser.getText(), LONGEST_ERROR, "..."));
        } else if (depth == 2 && under(place, "warnings")) {
            headings.putIfAbsent("warnings", Ascii.truncate(parser.getText(), LONGEST_WARNING, "..."));
        } else if (depth == SERIES_DEPTH + 1 && under(place, "metric") && nodeLabels.contains(key)) {
            labels.put(key, Ascii.truncate(parser.getText(), LONGEST_SUBJECT, "..."));
        } else if (depth == SERIES_DEPTH + 1 && under(place, "value") && place.getCurrentIndex() == 1) {
            value = Quantities.parse(parser.getText()).orElse(null);
        }
    }

    private static boolean under(JsonStreamContext place, String key) {
        return key.equals(place.getParent().getCurrentName());
    }

    private void endSeries(boolean ofResult) {
        if (ofResult) {
            if (samples.size() == MOST_SERIES) {
                throw new SourceException("the reply has over " + MOST_SERIES + " series; aggregate the query by node");
            }
            String subject = nodeLabels.stream()
                    .filter(labels::containsKey)
                    .findFirst()
                    .map(labels::get)
                    .orElse("");
            samples.add(new Sample(subject, value, null));
        }
        labels.clear();
        value = null;
    }

    /** After the last chunk: the series, undated, or a {@link SourceException}. */
    QueryResult finish(int httpStatus) {
        if (malformed || !parser.getParsingContext().inRoot()) {
            headings.clear();
        }
        // Only Prometheus's own error is quoted, so that status cannot be used to read other servers' pages.
        if (headings.containsKey("errorType")) {
            throw new SourceException("Prometheus refused the query: " + headings.getOrDefault("error", ""));
        }
        if (httpStatus != 200 || !"success".equals(headings.get("status"))) {
            throw new SourceException("HTTP " + httpStatus + ", not a query result; check the URL and the credentials");
        }
        if (!"vector".equals(headings.get("resultType"))) {
            throw new SourceException("the query must give an instant vector, with one series for each node");
        }
        // Thanos and Mimir warn of a store that did not answer; VictoriaMetrics has a flag for it.
        String flag = "true".equals(headings.get("isPartial")) ? "isPartial is true" : "";
        return new QueryResult(samples, headings.getOrDefault("warnings", flag));
    }
}
