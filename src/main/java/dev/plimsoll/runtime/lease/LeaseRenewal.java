package dev.plimsoll.runtime.lease;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Reads from the leader's Lease whether any replica is keeping status and reports current. */
public final class LeaseRenewal {
    /** The reader's clock need not agree with the leader's. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(5);

    private LeaseRenewal() {}

    /** A sentence that says why no replica leads, and since when. Empty while one does. */
    public static Optional<String> lapse(JsonNode lease, Instant now) {
        JsonNode spec = lease.path("spec");
        String holder = spec.path("holderIdentity").asText("");
        String name = "Lease " + ResourceType.LEASE.of(lease).key();
        if (holder.equals(Leadership.WOUND_DOWN)) {
            return Optional.of("no replica leads, as plimsoll uninstall holds the " + name
                    + ". The status of policies and guards, and all reports, are no longer updated");
        }
        if (!spec.hasNonNull("renewTime")) {
            return Optional.empty();
        }
        Instant renewed = Instant.parse(spec.path("renewTime").asText());
        Instant expires = renewed.plusSeconds(spec.path("leaseDurationSeconds").asLong());
        if (!holder.isEmpty() && now.isBefore(expires.plus(CLOCK_SKEW))) {
            return Optional.empty();
        }
        return Optional.of("no replica has renewed the " + name + " since " + renewed.truncatedTo(ChronoUnit.SECONDS)
                + " (" + Durations.format(Duration.between(renewed, now).abs())
                + " ago). The status of policies and guards, and all reports, are stale from then on");
    }
}
