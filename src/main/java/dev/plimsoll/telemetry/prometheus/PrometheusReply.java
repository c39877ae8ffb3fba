package dev.plimsoll.telemetry.prometheus;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.telemetry.QueryResult;
import dev.plimsoll.telemetry.Sample;
import dev.plimsoll.telemetry.SourceException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The reply to an instant query, of which it keeps each series' node and value. */
final class PrometheusReply extends ReplyReader {
    /** Ten times the largest supported cluster. */
    private static final int MOST_SERIES = 50_000;

    private final List<String> nodeLabels;
    private final List<Sample> samples = new ArrayList<>();
    private @Nullable BigDecimal value;

    /** The first of the labels that a series has names its node. */
    PrometheusReply(List<String> nodeLabels) {
        super(nodeLabels);
        this.nodeLabels = nodeLabels;
    }

    @Override
    void readPoint(JsonParser point, JsonStreamContext place) throws IOException {
        if (place.getNestingDepth() == SERIES_DEPTH + 1 && under(place, "value") && place.getCurrentIndex() == 1) {
            value = Quantities.parse(point.getText()).orElse(null);
        }
    }

    @Override
    void endSeries(Map<String, String> labels) {
        if (samples.size() == MOST_SERIES) {
            throw new SourceException("the reply has over " + MOST_SERIES + " series; aggregate the query by node");
        }
        String subject = nodeLabels.stream()
                .filter(labels::containsKey)
                .findFirst()
                .map(labels::get)
                .orElse("");
        samples.add(new Sample(subject, value, null));
        value = null;
    }

    /** After the last chunk: the series, undated, or a {@link SourceException}. */
    QueryResult finish(int httpStatus) {
        if (!resultType(httpStatus).equals("vector")) {
            throw new SourceException("the query must give an instant vector, with one series for each node");
        }
        return new QueryResult(samples, warning());
    }
}
