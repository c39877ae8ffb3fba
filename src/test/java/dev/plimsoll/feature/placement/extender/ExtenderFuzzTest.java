package dev.plimsoll.feature.placement.extender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Fuzz;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExtenderFuzzTest {
    private static final String POD = """
            "Pod":{"metadata":{"name":"p","creationTimestamp":"2030-01-01T00:00:00Z","labels":{"a":"b"},"ownerReferences":[{"controller":true}]},\
            "spec":{"containers":[{"resources":{"requests":{"cpu":"1"}}}],"tolerations":[{"key":"k"}]}}""";
    private static final List<String> SAMPLES = List.of(
            "{" + POD + ",\"NodeNames\":[\"a\",\"b\\u00e9\"]}",
            "{\"Pod\":{},\"Nodes\":{\"items\":[{\"metadata\":{\"name\":\"a\"},\"n\":[1.5,\"é\"]},{\"metadata\":{\"name\":\"b\"}}]}}");

    private static void assertAnswered(byte[] body) throws IOException {
        ExtenderRequest request = new ExtenderRequest(body);
        int count = request.nodeCount();
        List<String> names = IntStream.range(0, count).mapToObj(request::name).toList();
        JsonNode filtered = Json.MAPPER.readTree(
                ExtenderReply.filter(request, new String[count]).toString(UTF_8));
        assertThat(filtered.path("NodeNames").valueStream().map(JsonNode::asText))
                .containsExactlyElementsOf(names);
        assertThat(filtered.at("/Nodes/items")).hasSize(request.wholeNodes() ? count : 0);
        assertThat(Json.MAPPER
                        .readTree(ExtenderReply.prioritize(request, new int[count])
                                .toString(UTF_8))
                        .findValuesAsText("Host"))
                .isEqualTo(names);
    }

    @Test
    void damagedBytesAreRefusedOrAnsweredForTheSameNodes() {
        Fuzz.bytes(
                SAMPLES,
                List.of("\"items\":[],", "\"name\":\"c\",", "\"metadata\":{},", "\"Nodes\":null,"),
                ExtenderFuzzTest::assertAnswered);
    }

    @Test
    void aDamagedPreemptionIsRefusedOrAnsweredForTheSameNodes() {
        Fuzz.bytes(
                List.of(PreemptionRequestTest.UIDS, PreemptionRequestTest.WHOLE),
                List.of("\"UID\":1,", "null"),
                body -> {
                    PreemptionRequest request = new PreemptionRequest(body);
                    JsonNode reply = Json.MAPPER.readTree(
                            request.reply(new String[request.nodes().size()]).toString(UTF_8));
                    assertThat(reply.path("NodeNameToMetaVictims")).hasSameSizeAs(request.nodes());
                });
    }

    @Test
    void wrongShapesAreRefusedOrAnsweredForTheSameNodes() {
        Fuzz.trees(
                SAMPLES.stream()
                        .map(sample -> (ObjectNode) YamlText.parse(sample, "sample"))
                        .toList(),
                body -> assertAnswered(Json.MAPPER.writeValueAsBytes(body)));
    }

    @Test
    void whatWouldCostManyTimesItsSizeIsRefused() {
        Map.of(
                        "{\"Pod\":{\"spec\":{\"containers\":[" + "{},".repeat(60_000) + "{}]}}}", "too complex",
                        "{\"x\":" + "[".repeat(300), "too complex",
                        "{\"NodeNames\":[\"" + "n".repeat(254) + "\"]}", "longer than 253",
                        "{\"NodeNames\":[" + "\"n\",".repeat(100_001), "more than 100000 nodes")
                .forEach((body, cause) -> assertThatThrownBy(() -> new ExtenderRequest(body.getBytes(UTF_8)))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(cause));
    }
}
