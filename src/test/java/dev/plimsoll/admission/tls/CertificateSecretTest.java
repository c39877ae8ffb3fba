package dev.plimsoll.admission.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.Endpoint;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CertificateSecretTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration LIFETIME = Duration.ofDays(90);
    private static final ObjectRef REF = ResourceType.SECRET.named("system", "tls");
    private static final CertificateSecret SECRET = secret("https://[::1]:8443");

    @Test
    void isRenewedAtTwoThirdsOfItsLifeAndNotBefore() {
        ObjectNode stored = created();
        assertThat(SECRET.plan(Optional.of(stored), START.plus(Duration.ofDays(59)))
                        .isEmpty())
                .isTrue();

        TlsIdentity renewed = SECRET.identity(after(SECRET, stored, START.plus(Duration.ofDays(60))));
        assertThat(renewed.expires()).isEqualTo(START.plus(Duration.ofDays(150)));
        assertThat(renewed.authorities()).isEqualTo(SECRET.identity(stored).authorities());
    }

    @Property(tries = 2, seed = "1")
    void eachCertificateIsValidAndTrustedByTheBundleBeforeIt(
            @ForAll @Size(42) List<@IntRange(min = 24, max = 29) Integer> daysBetweenPasses) {
        ObjectNode stored = created();
        X509Certificate firstAuthority = SECRET.identity(stored).authorities().get(0);
        Instant now = START;
        for (int days : daysBetweenPasses) {
            now = now.plus(Duration.ofDays(days));
            TlsIdentity before = SECRET.identity(stored);
            stored = after(SECRET, stored, now);
            TlsIdentity next = SECRET.identity(stored);
            assertThat(before.expires()).isAfter(now);
            assertThat(before.vouchedForBy(next.authorities())).isTrue();
            assertThat(next.vouchedForBy(before.authorities().stream()
                            .filter(authority ->
                                    authority.getNotAfter().toInstant().isAfter(next.expires()))
                            .toList()))
                    .isTrue();
            assertThat(next.authorities()).hasSizeLessThanOrEqualTo(2);
        }
        assertThat(SECRET.identity(stored).authorities()).doesNotContain(firstAuthority);
    }

    @Test
    void startsAfreshAfterItsAuthorityHasExpiredUnattended() {
        Instant muchLater = START.plus(Duration.ofDays(2000));
        TlsIdentity next = SECRET.identity(after(SECRET, created(), muchLater));
        assertThat(next.authorities())
                .singleElement()
                .matches(authority -> authority.getNotAfter().toInstant().isAfter(muchLater));
        assertThat(next.vouchedForBy(next.authorities())).isTrue();
    }

    @Test
    void replicasWithDifferentAddressesSettleOnOneCertificate() {
        CertificateSecret other = secret("https://plimsoll.example");
        ObjectNode stored = created();
        assertThat(other.plan(Optional.of(stored), START).isEmpty()).isFalse();
        Optional<ObjectNode> both = Optional.of(after(other, stored, START));
        assertThat(List.of(other.plan(both, START), SECRET.plan(both, START))).allMatch(Plan::isEmpty);
    }

    @Test
    void aDamagedOneIsMendedOnlyIfItIsPlimsollsOwn() {
        ObjectNode own = created();
        own.withObject("/data").remove("tls.key");
        assertThat(SECRET.identity(after(SECRET, own, START)).expires()).isEqualTo(START.plus(LIFETIME));

        own.withObject("/data").put("tls.crt", "bm90IHBlbQ==");
        assertThat(SECRET.plan(Optional.of(own), START).isEmpty()).isTrue();
        assertThatThrownBy(() -> SECRET.identity(own)).hasMessageStartingWith("Secret system/tls, tls.crt: ");
    }

    @Test
    void aUsersOwnIsNeverRenewedAndNeedsNoAuthority() {
        ObjectNode users = REF.skeleton();
        users.putObject("data").setAll(created().withObject("/data").retain("tls.crt", "tls.key"));
        assertThat(SECRET.plan(Optional.of(users), START.plus(LIFETIME)).isEmpty())
                .isTrue();
        assertThat(SECRET.identity(users).authorities())
                .isEqualTo(SECRET.identity(users).chain());
    }

    private static CertificateSecret secret(String url) {
        return new CertificateSecret(REF, new Endpoint("system", "plimsoll", URI.create(url)).hosts(), LIFETIME);
    }

    private static ObjectNode created() {
        return ((Step.Create) SECRET.plan(Optional.empty(), START).steps().get(0)).body();
    }

    /** Each patch holds every field that the Secret has. */
    private static ObjectNode after(CertificateSecret secret, ObjectNode stored, Instant now) {
        Plan plan = secret.plan(Optional.of(stored), now);
        return plan.isEmpty() ? stored : ((Step.Patch) plan.steps().get(0)).patch();
    }
}
