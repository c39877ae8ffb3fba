package dev.plimsoll.decide.taint;

import java.time.Instant;
import java.util.Map;

/**
 * When tainted nodes were open to DaemonSets. Whether a node is open is stored in its taints, so a new leader closes what
 * the last one left open; the times here only limit how often that happens, and are safe to lose.
 *
 * @param openSince by node, when it was first seen open
 * @param closedUntil by node; whatever DaemonSets its tenants make, it is open for a third of the time at most
 * @param unmet the needs that an opening did not meet
 */
public record Openings(
        Map<String, Instant> openSince, Map<String, Instant> closedUntil, Map<OpeningNeed, Failures> unmet) {
    public static final Openings NONE = new Openings(Map.of(), Map.of(), Map.of());

    record Failures(int count, Instant retryAt) {}

    /** Whether time alone will soon change the decision. */
    public boolean timed() {
        return !openSince.isEmpty() || !closedUntil.isEmpty();
    }
}
