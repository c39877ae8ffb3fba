package dev.plimsoll.decisions;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Reason;
import java.time.Instant;
import java.util.Optional;

/**
 * One entry of the {@link DecisionStream}.
 *
 * @param action what was done, if anything
 * @param lasting whether it is a state, which every pass reports again while it holds
 */
public record DecisionRecord(Instant time, String feature, Optional<Action> action, Reason reason, boolean lasting) {}
