package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReviewTest {
    static Review parse(String requestFields) {
        return Review.parse(
                ("{\"apiVersion\": \"admission.k8s.io/v1\", \"kind\": \"AdmissionReview\", \"request\": {\"uid\": \"u\", "
                                + requestFields + "}}")
                        .getBytes(UTF_8));
    }

    @Test
    void anEvictionsOwnOptionsMakeADryRun() {
        String eviction =
                "\"subResource\": \"eviction\", \"dryRun\": false, \"object\": {\"deleteOptions\": {\"dryRun\": %s}}";
        assertThat(parse(eviction.formatted("[\"All\"]")).dryRun()).isTrue();
        assertThat(parse(eviction.formatted("[]")).dryRun()).isFalse();
    }

    @Test
    void aRequestWithNoUidIsRefused() {
        assertThatThrownBy(() -> parse("\"uid\": null")).hasMessage("request.uid is missing");
    }

    @Test
    void eachDenialCarriesItsCode() {
        assertThat(Stream.of(Reply.forbid("no"), Reply.retryLater("no"), Reply.fail("no"))
                        .map(reply -> reply.toReview("u").path("response")))
                .allMatch(response -> !response.path("allowed").asBoolean(true)
                        && response.path("uid").asText().equals("u"))
                .extracting(response -> response.at("/status/code").asInt())
                .containsExactly(403, 429, 500);
    }

    @Test
    void aPatchComesWithItsTypeAndOnlyWhenSomethingChanges() {
        ObjectNode before = Json.object().put("a/b", "1");
        JsonNode response =
                Reply.patch(before, Json.object().put("a/b", "2")).toReview("u").path("response");
        assertThat(response.path("patchType").asText()).isEqualTo("JSONPatch");
        assertThat(new String(Base64.getDecoder().decode(response.path("patch").asText()), UTF_8))
                .isEqualTo("[{\"op\":\"replace\",\"path\":\"/a~1b\",\"value\":\"2\"}]");
        assertThat(Reply.patch(before, before.deepCopy())
                        .toReview("u")
                        .path("response")
                        .toString())
                .isEqualTo("{\"uid\":\"u\",\"allowed\":true}");
    }
}
