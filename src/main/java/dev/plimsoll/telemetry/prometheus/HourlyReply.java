package dev.plimsoll.telemetry.prometheus;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.google.common.primitives.Doubles;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.telemetry.SourceException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The reply to a range query with a point for each hour. Each series is passed on as it ends, and none is kept. */
final class HourlyReply extends ReplyReader {
    private static final int HOUR = 3600;

    private final long lastHour;
    private final long lastPoint;
    private final double scale;
    private final Consumer<PodSeries> sink;
    private final long[] byAge;
    private double time = Double.NaN;
    private long points;

    /**
     * @param lastPoint the time, in Unix seconds, of the point that stands for {@code lastHour}
     * @param scale from the series' unit to that of a {@link Week}
     */
    HourlyReply(long lastHour, int hours, long lastPoint, double scale, Consumer<PodSeries> sink) {
        super(List.of("namespace", "pod", "container"));
        this.lastHour = lastHour;
        this.lastPoint = lastPoint;
        this.scale = scale;
        this.sink = sink;
        byAge = new long[hours];
        Arrays.fill(byAge, Week.GAP);
    }

    @Override
    void readPoint(JsonParser point, JsonStreamContext place) throws IOException {
        if (place.getNestingDepth() != SERIES_DEPTH + 2 || !under(place.getParent(), "values")) {
            return;
        }
        double number = requireNonNullElse(Doubles.tryParse(point.getText()), Double.NaN);
        if (place.getCurrentIndex() == 0) {
            time = number;
            return;
        }
        double age = Math.rint((lastPoint - time) / HOUR);
        if (age >= 0 && age < byAge.length && number >= 0 && Double.isFinite(number)) {
            // Up, so that a little use is not none, but not for the error of binary arithmetic.
            byAge[(int) age] = (long) Math.ceil(number * scale - 1e-6);
            points++;
        }
    }

    @Override
    void endSeries(Map<String, String> labels) {
        sink.accept(new PodSeries(
                labels.getOrDefault("namespace", ""),
                labels.getOrDefault("pod", ""),
                labels.getOrDefault("container", ""),
                Week.of(lastHour, byAge)));
        Arrays.fill(byAge, Week.GAP);
    }

    /** After the last chunk: itself, or a {@link SourceException}. */
    HourlyReply finish(int httpStatus) {
        if (!resultType(httpStatus).equals("matrix")) {
            throw new SourceException("the reply to a range query is not a matrix");
        }
        return this;
    }

    long points() {
        return points;
    }
}
