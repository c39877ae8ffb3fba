package dev.plimsoll.feature.evaluation.policy;

import dev.plimsoll.script.ScriptLimits;
import java.util.function.Consumer;

/**
 * What a command sets for all its policies.
 *
 * @param maxReportSize in bytes of JSON
 * @param printer gets each line that a script prints, which may quote the objects
 */
public record PolicySettings(ScriptLimits scripts, int maxReportSize, Consumer<String> printer) {}
