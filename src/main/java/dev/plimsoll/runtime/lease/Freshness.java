package dev.plimsoll.runtime.lease;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.loop.Retry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;

/**
 * How a reader tells a current status from a stale one, with no steady writes to it. Each object names the leader's Lease,
 * whose {@code renewTime} vouches for all of them. A replica that is killed can do no more; the last one to stop cleanly
 * also says so in each object, through {@link Controller#lastLeaderStopped}.
 */
@ApplicationScoped
public class Freshness {
    /** Holds {@link #lease}, on objects that Plimsoll owns whole. */
    public static final String ANNOTATION = "plimsoll.dev/current-while-lease-renewed";

    public static final String STOPPED_REASON = "PlimsollStopped";
    public static final String STOPPED_MESSAGE = "no replica of Plimsoll is running, so this is no longer updated";

    private final Api api;
    private final ObjectRef lease;
    private final Duration leaseDuration;

    public Freshness(Api api, Settings settings) {
        this.api = api;
        lease = ResourceType.LEASE.named(settings.namespace(), settings.leaseName());
        leaseDuration = settings.leaseDuration();
    }

    /** As {@code namespace/name}. */
    public String lease() {
        return lease.key();
    }

    /** Ends the message of a condition that would otherwise look current for ever. */
    public String note() {
        return "This holds only while the Lease " + lease() + " is being renewed";
    }

    /** Waits a moment for another replica to take the released lease, so that a rollout changes no status. */
    public boolean awaitSuccessor() {
        try {
            // A follower tries for the lease ten times in its duration, so this spans two tries.
            Duration patience = leaseDuration.dividedBy(5);
            return Retry.every(patience.dividedBy(8), patience)
                    .until(() -> api.get(lease.path(), leaseDuration.dividedBy(3))
                            .path("spec")
                            .hasNonNull("holderIdentity"));
        } catch (ApiException e) {
            // A role with no right to a lease runs one replica. With the API server away, nothing could be written.
            return !e.forbidden() && !e.notFound();
        }
    }
}
