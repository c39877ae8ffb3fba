package dev.plimsoll.telemetry;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.logging.Logger;

/** One metric over time: what the last refreshes of its query left. */
final class Feed {
    private static final Logger LOG = Logger.getLogger(Feed.class);

    private final Query query;
    private final Instant openedAt;
    private final AtomicBoolean refreshing = new AtomicBoolean();
    private volatile Instant dueAt = Instant.MIN;
    private volatile Metric metric;

    /** An edited query starts from its predecessor's readings, so that nothing is missing until the first refresh. */
    Feed(Query query, Metric inherited, Instant now) {
        this.query = query;
        this.openedAt = now;
        this.metric = inherited;
    }

    Query query() {
        return query;
    }

    Metric metric() {
        return metric;
    }

    /** Claims the next refresh if it is due and none is under way; the caller then calls {@link #refresh}. */
    boolean claim(Instant now, Duration period) {
        if (now.isBefore(dueAt) || !refreshing.compareAndSet(false, true)) {
            return false;
        }
        // A little early, or a tick that comes a moment too soon would skip a whole period.
        dueAt = now.plus(period.multipliedBy(4).dividedBy(5));
        return true;
    }

    void refresh(Round round, Clock clock) {
        try {
            List<Sample> samples = query.fetch(round);
            Matched matched = Matched.of(samples, round.directory(), query.lastSeriesWins(), clock.instant());
            record(
                    matched,
                    matched.readings().isEmpty() ? query.source() + " gave no usable series" : "",
                    clock.instant());
        } catch (RuntimeException e) {
            record(new Matched(Map.of(), List.of()), query.source() + ": " + e.getMessage(), clock.instant());
        } finally {
            refreshing.set(false);
        }
    }

    /** A refresh with no readings leaves the old ones to expire. */
    private void record(Matched matched, String problem, Instant now) {
        Metric last = metric;
        Map<String, Reading> readings = matched.readings().isEmpty() ? last.readings() : matched.readings();
        boolean known = !readings.isEmpty() || now.isAfter(openedAt.plus(last.maxAge()));
        metric = new Metric(
                last.name(),
                query.source(),
                known ? Metric.Phase.KNOWN : Metric.Phase.SILENT,
                readings,
                last.maxAge(),
                query.perPod(),
                problem,
                matched.notes());
        if (!problem.equals(last.problem())) {
            LOG.logf(
                    problem.isEmpty() ? Logger.Level.INFO : Logger.Level.WARN,
                    "%s: %s",
                    last.name(),
                    problem.isEmpty() ? "readings are back" : problem);
        }
    }
}
