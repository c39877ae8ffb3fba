package dev.plimsoll.feature.guard.probe;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.async.ByteArrayFeeder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.google.common.primitives.Doubles;
import dev.plimsoll.decide.guard.PodLoad;
import dev.plimsoll.model.text.BoundedJson;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Reads a shuffle server's {@code {"metrics": [{"name", "value"}]}}. As in Uniffle, the first sample counts, in whole units. */
final class UniffleJsonReader implements LoadReader {
    private static final JsonFactory JSON = BoundedJson.factory(BoundedJson.ANY_NUMBER_OF_TOKENS, 64 * 1024)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();
    private static final int SAMPLE_DEPTH = 3;

    private final String metric;
    private final JsonParser parser;
    private final ByteArrayFeeder feeder;
    private boolean named;
    private String value = "";
    private @Nullable PodLoad load;
    private boolean malformed;

    UniffleJsonReader(String metric) {
        this.metric = metric;
        try {
            parser = JSON.createNonBlockingByteArrayParser();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        feeder = (ByteArrayFeeder) parser.getNonBlockingInputFeeder();
    }

    @Override
    public void feed(Buffer chunk) {
        if (malformed) {
            return;
        }
        try {
            feeder.feedInput(chunk.getBytes(), 0, chunk.length());
            for (JsonToken token = parser.nextToken(); token != JsonToken.NOT_AVAILABLE; token = parser.nextToken()) {
                read(token);
            }
        } catch (IOException e) {
            malformed = true;
        }
    }

    private void read(JsonToken token) throws IOException {
        JsonStreamContext place = parser.getParsingContext();
        if (token.isScalarValue() && place.getNestingDepth() == SAMPLE_DEPTH) {
            if ("name".equals(place.getCurrentName())) {
                named = parser.getText().equals(metric);
            } else if ("value".equals(place.getCurrentName())) {
                value = parser.getText();
            }
        } else if (token == JsonToken.END_OBJECT && place.getNestingDepth() == SAMPLE_DEPTH - 1) {
            if (named && load == null && "metrics".equals(place.getParent().getCurrentName())) {
                // Values that are not finite come as strings.
                Double count = Doubles.tryParse(value);
                load = count == null
                        ? new PodLoad.Unknown(metric + " is not a number")
                        : PodLoad.of(metric, Math.floor(count));
            }
            named = false;
            value = "";
        }
    }

    @Override
    public PodLoad finish() {
        if (malformed || !parser.getParsingContext().inRoot()) {
            return new PodLoad.Unknown("its reply is not valid JSON");
        }
        return requireNonNullElse(load, PodLoad.absent(metric));
    }
}
