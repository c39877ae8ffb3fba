package dev.plimsoll.admission.tls;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Singleton;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The identity that the HTTPS port presents, and the authorities that the webhooks publish. A certificate from another
 * authority is published first and presented only once the API server trusts it, so that no call fails in between.
 */
@Singleton
public final class ServingCertificate {
    /** Time for every API server to load a webhook configuration that this replica has seen. */
    static final Duration SPREAD = Duration.ofSeconds(2);

    /** After this a certificate is presented regardless, as no leader may be there to publish its authority. */
    static final Duration LONGEST_HOLD = Duration.ofSeconds(30);

    /** How long a replaced authority stays published, for replicas that are slower to switch. */
    static final Duration OVERLAP = Duration.ofMinutes(2);

    private volatile @Nullable TlsIdentity presented;
    private volatile String problem = "";
    private @Nullable TlsIdentity newest;
    private Instant offeredAt = Instant.EPOCH;
    private @Nullable Instant trustedAt;
    private List<X509Certificate> replaced = List.of();
    private List<List<X509Certificate>> registered = List.of();

    public Optional<TlsIdentity> presented() {
        return Optional.ofNullable(presented);
    }

    /** Why the newest certificate could not be taken in; else empty. The one before it stays in use. */
    public String problem() {
        return problem;
    }

    void problem(String why) {
        problem = why;
    }

    /** Returns whether it is new. */
    synchronized boolean offer(TlsIdentity identity, Instant now) {
        if (identity.equals(newest)) {
            return false;
        }
        TlsIdentity before = presented;
        boolean sameTrust = before == null || before.vouchedForBy(identity.authorities());
        replaced = before == null || sameTrust ? List.of() : before.authorities();
        newest = identity;
        offeredAt = now;
        trustedAt = null;
        if (before == null || registered.isEmpty() || trustedByAllRegistered(identity)) {
            presented = identity;
        }
        return true;
    }

    /** Takes the bundle of each webhook configuration that is stored now, and switches when that is safe. */
    public synchronized void follow(List<List<X509Certificate>> bundles, Instant now) {
        registered = bundles;
        TlsIdentity waiting = newest;
        if (waiting == null || waiting.equals(presented)) {
            return;
        }
        trustedAt = trustedByAllRegistered(waiting) ? requireNonNullElse(trustedAt, now) : null;
        if ((trustedAt != null && !now.isBefore(trustedAt.plus(SPREAD)))
                || !now.isBefore(offeredAt.plus(LONGEST_HOLD))) {
            presented = waiting;
        }
    }

    private boolean trustedByAllRegistered(TlsIdentity identity) {
        return registered.stream().allMatch(identity::vouchedForBy);
    }

    /** Empty until there is a certificate. */
    public synchronized List<X509Certificate> authoritiesToPublish(Instant now) {
        if (newest == null) {
            return List.of();
        }
        return Stream.concat(
                        newest.authorities().stream(),
                        now.isBefore(offeredAt.plus(OVERLAP)) ? replaced.stream() : Stream.empty())
                .distinct()
                .toList();
    }
}
