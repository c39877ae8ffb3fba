package dev.plimsoll.telemetry;

import java.util.List;

/**
 * What one query gave.
 *
 * @param warning the source's own word that series may be missing, or empty
 */
public record QueryResult(List<Sample> samples, String warning) {}
