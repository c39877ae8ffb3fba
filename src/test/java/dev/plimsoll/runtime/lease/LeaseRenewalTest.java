package dev.plimsoll.runtime.lease;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ResourceType;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LeaseRenewalTest {
    private static final Instant RENEWED = Instant.parse("2030-01-01T12:00:00Z");

    @Test
    void aHeldLeaseLapsesOnceItHasExpired() {
        assertThat(LeaseRenewal.lapse(heldBy("a"), RENEWED.plusSeconds(15))).isEmpty();
        assertThat(LeaseRenewal.lapse(heldBy("a"), RENEWED.plusSeconds(90)).orElseThrow())
                .contains("Lease system/plimsoll since 2030-01-01T12:00:00Z (1m30s ago)", "stale");
    }

    @Test
    void aReleasedOrUninstalledLeaseLapsesAtOnce() {
        assertThat(LeaseRenewal.lapse(heldBy(""), RENEWED).orElseThrow()).contains("since 2030-01-01T12:00:00Z");
        assertThat(LeaseRenewal.lapse(heldBy(Leadership.WOUND_DOWN), RENEWED).orElseThrow())
                .contains("plimsoll uninstall");
    }

    private static ObjectNode heldBy(String holder) {
        ObjectNode lease = ResourceType.LEASE.named("system", "plimsoll").skeleton();
        lease.putObject("spec")
                .put("holderIdentity", holder)
                .put("leaseDurationSeconds", 15)
                .put("renewTime", "2030-01-01T12:00:00.000000Z");
        return lease;
    }
}
