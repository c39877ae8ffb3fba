package dev.plimsoll.admission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Fuzz;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReviewFuzzTest {
    private static final String SAMPLE = """
            {"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","request":{"uid":"u","operation":"CREATE","subResource":"eviction",\
            "name":"p","userInfo":{"username":"me"},"dryRun":false,"object":{"deleteOptions":{"dryRun":["All"]},"a/b":[1,2]},"oldObject":{"a":1}}}""";

    private static void assertAnswered(byte[] body) {
        Review review = Review.parse(body);
        assertThat(review.uid()).isNotEmpty();
        Reply reply = review.oldObject().isObject() && review.object().isObject()
                ? Reply.patch(review.oldObject(), review.object())
                : Reply.allow();
        assertThat(reply.toReview(review.uid()).at("/response/uid").asText()).isEqualTo(review.uid());
    }

    @Test
    void damagedBytesAreRefusedOrAnswered() {
        Fuzz.bytes(List.of(SAMPLE), List.of("\0\0\0"), ReviewFuzzTest::assertAnswered);
    }

    @Test
    void wrongShapesAreRefusedOrAnswered() {
        Fuzz.trees(
                List.of((ObjectNode) YamlText.parse(SAMPLE, "sample")),
                review -> assertAnswered(Json.MAPPER.writeValueAsBytes(review)));
    }

    @Test
    void aTreeOfManyTimesTheBodysSizeIsNotBuilt() {
        assertThatThrownBy(() -> ReviewTest.parse("\"object\": [" + "{},".repeat(150_000) + "{}]"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("the body is too complex");
    }
}
