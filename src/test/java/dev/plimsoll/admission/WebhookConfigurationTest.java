package dev.plimsoll.admission;

import static dev.plimsoll.admission.WebhookConfiguration.VALIDATING;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.tls.CertificateAuthority;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WebhookConfigurationTest {
    private static final CertificateAuthority AUTHORITY =
            CertificateAuthority.create("test", Instant.EPOCH, Duration.ofDays(1));
    private static final Endpoint SERVICE = new Endpoint("system", "plimsoll", null);
    private static final Registration PODS = Registration.validating("pods")
            .on(ResourceType.POD, "eviction", "CREATE")
            .inNamespaces(List.of("b", "a"));

    @Test
    void aWebhookIsRegisteredNarrowlyAndFailsOpen() {
        JsonNode entry =
                WebhookConfiguration.entry(registered(PODS.writing()), "pods").orElseThrow();
        assertThat(entry.path("failurePolicy").asText()).isEqualTo("Ignore");
        assertThat(entry.path("sideEffects").asText()).isEqualTo("NoneOnDryRun");
        assertThat(entry.at("/rules/0/resources").toString()).isEqualTo("[\"pods/eviction\"]");
        assertThat(entry.at("/namespaceSelector/matchExpressions/0/values").toString())
                .isEqualTo("[\"a\",\"b\"]");
        assertThat(entry.at("/clientConfig/service/path").asText()).matches("/admission/pods/[0-9a-f-]{36}");
    }

    @Test
    void theSecretOutlastsChangesAndIsNeverOnAPathThatFailsClosed() {
        ObjectNode stored = registered(PODS);
        String secret = PathSecrets.in(stored).orElseThrow();
        JsonNode changed = ((Step.Patch)
                        plan(stored, List.of(), PODS.failingClosedAt("open")).get(0))
                .patch();
        assertThat(PathSecrets.in(changed)).contains(secret);
        assertThat(WebhookConfiguration.entry(changed, "pods").orElseThrow().toString())
                .contains("\"Fail\"", "\"/admission/open\"")
                .doesNotContain(secret);
        assertThat(PathSecrets.redact(stored.toString())).doesNotContain(secret);

        PathSecrets secrets = new PathSecrets();
        secrets.follow(VALIDATING, stored);
        assertThat(List.of(secret, "", PathSecrets.generate()))
                .map(secrets::accepts)
                .containsExactly(true, false, false);
        secrets.follow(VALIDATING, null);
        assertThat(secrets.accepts(secret)).isFalse();
    }

    @Test
    void whatOthersAddIsNoDriftButWhatTheyChangeIs() {
        ObjectNode stored = registered(PODS);
        stored.withObject("/webhooks/0")
                .put("matchPolicy", "Equivalent")
                .remove(List.of("matchConditions", "objectSelector"));
        stored.withArray("/webhooks/0/namespaceSelector/matchExpressions")
                .addObject()
                .put("key", "control-plane");
        assertThat(plan(stored, List.of(), PODS)).isEmpty();

        stored.withObject("/webhooks/0").put("failurePolicy", "Fail");
        assertThat(plan(stored, List.of(), PODS)).singleElement().isInstanceOf(Step.Patch.class);
    }

    @Test
    void aChangeGetsANewRevision() {
        ObjectNode stored = registered(PODS);
        Step.Patch change = (Step.Patch)
                plan(stored, List.of(), PODS.inNamespaces(List.of("a"))).get(0);
        assertThat(WebhookConfiguration.revision(change.patch()))
                .isNotEmpty()
                .isNotEqualTo(WebhookConfiguration.revision(stored));
    }

    @Test
    void itGoesWhenNothingNeedsItButNotWhileThatIsUnknown() {
        assertThat(plan(registered(PODS), List.of(PODS))).isEmpty();
        assertThat(plan(registered(PODS), List.of())).singleElement().isInstanceOf(Step.Delete.class);
    }

    private static ObjectNode registered(Registration webhook) {
        return ((Step.Apply) VALIDATING
                        .plan(Optional.empty(), wanted(List.of(), webhook))
                        .steps()
                        .get(0))
                .body();
    }

    private static List<Step> plan(ObjectNode stored, List<Registration> undecided, Registration... needed) {
        return VALIDATING.plan(Optional.of(stored), wanted(undecided, needed)).steps();
    }

    private static WebhookConfiguration.Wanted wanted(List<Registration> undecided, Registration... needed) {
        return new WebhookConfiguration.Wanted(
                List.of(needed),
                undecided,
                SERVICE,
                List.of(AUTHORITY.certificate()),
                PathSecrets.generate(),
                Json.MAPPER.createArrayNode());
    }
}
