package dev.plimsoll.telemetry.prometheus;

import java.util.function.Supplier;

/**
 * A MetricSource whose server may have cAdvisor's series.
 *
 * @param revision changes with its spec
 * @param reader throws a {@code SourceException} if its Secret is missing or wrong
 */
public record HistorySource(String name, String revision, Supplier<CadvisorReader> reader) {
    /** How loading the week from it has gone, as a condition. */
    public record Loading(boolean loaded, String reason, String message) {}
}
