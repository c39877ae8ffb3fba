package dev.plimsoll.admission.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServingCertificateTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration DAY = Duration.ofDays(1);
    private static final CertificateAuthority AUTHORITY = CertificateAuthority.create("old", NOW, DAY);
    private static final TlsIdentity OLD = AUTHORITY.issue("a", List.of(), NOW, DAY);
    private static final TlsIdentity FOREIGN =
            CertificateAuthority.create("new", NOW, DAY).issue("a", List.of(), NOW, DAY);

    private final ServingCertificate certificate = new ServingCertificate();

    @BeforeEach
    void serveTheOldOne() {
        certificate.offer(OLD, NOW);
        certificate.follow(List.of(OLD.authorities()), NOW);
    }

    @Test
    void aRenewalByTheSameAuthorityIsPresentedAtOnce() {
        TlsIdentity renewed = AUTHORITY.issue("a", List.of(), NOW, DAY);
        certificate.offer(renewed, NOW);
        assertThat(certificate.presented()).contains(renewed);
        assertThat(certificate.authoritiesToPublish(NOW)).isEqualTo(OLD.authorities());
    }

    @Test
    void anotherAuthoritysIsPresentedOnlyOnceEveryConfigurationHasTrustedItForAMoment() {
        certificate.offer(FOREIGN, NOW);
        List<X509Certificate> both = certificate.authoritiesToPublish(NOW);
        assertThat(List.of(OLD, FOREIGN)).allMatch(identity -> identity.vouchedForBy(both));

        certificate.follow(List.of(both, OLD.authorities()), NOW.plusSeconds(5));
        certificate.follow(List.of(both, both), NOW.plusSeconds(10));
        assertThat(certificate.presented()).contains(OLD);
        certificate.follow(List.of(both, both), NOW.plusSeconds(10).plus(ServingCertificate.SPREAD));
        assertThat(certificate.presented()).contains(FOREIGN);
        assertThat(certificate.authoritiesToPublish(NOW.plus(ServingCertificate.OVERLAP)))
                .isEqualTo(FOREIGN.authorities());
    }

    @Test
    void itIsNotHeldBackForEver() {
        certificate.offer(FOREIGN, NOW);
        certificate.follow(List.of(OLD.authorities()), NOW.plus(ServingCertificate.LONGEST_HOLD));
        assertThat(certificate.presented()).contains(FOREIGN);
    }
}
