package dev.plimsoll.feature.placement.extender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Sets;
import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.TestNode;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExtenderProtocolTest {
    private static final String POD = "\"Pod\":{\"metadata\":{\"name\":\"p\",\"namespace\":\"ns\"}}";
    private static final String WHOLE = "{" + POD
            + ",\"NodeNames\":null,\"Nodes\":{\"metadata\":{},\"items\":[ {\"spec\":{\"name\":\"é\"},\"metadata\":{\"labels\":{\"name\":\"x\"},\"name\":\"a\"},\"new\":[1.50]},\n{\"metadata\":{\"name\":\"b\"}}]}}";

    private static ExtenderRequest parse(String body) {
        return new ExtenderRequest(body.getBytes(UTF_8));
    }

    private static String text(ByteBuf reply) {
        return reply.toString(UTF_8);
    }

    @Test
    void answersNamesWithNamesWhateverTheKeysCase() {
        ExtenderRequest request = parse(
                "{\"nodenames\":[\"a\",\"b\"],\"nodes\":null,\"pod\":{\"Metadata\":{\"Name\":\"p\"}},\"Later\":{}}");
        assertThat(request.pod().name()).isEqualTo("p");
        assertThat(text(ExtenderReply.filter(request, new String[] {null, "p: m > 1"})))
                .isEqualTo(
                        "{\"Nodes\":null,\"NodeNames\":[\"a\"],\"FailedNodes\":{},\"FailedAndUnresolvableNodes\":{\"b\":\"p: m > 1\"},\"Error\":\"\"}");
    }

    @Test
    void echoesWholeNodesByteForByte() {
        assertThat(text(ExtenderReply.filter(parse(WHOLE), new String[] {null, "no"})))
                .startsWith(
                        "{\"Nodes\":{\"metadata\":{},\"items\":[{\"spec\":{\"name\":\"é\"},\"metadata\":{\"labels\":{\"name\":\"x\"},\"name\":\"a\"},\"new\":[1.50]}]},\"NodeNames\":[\"a\"],");
    }

    @Test
    void anyChoiceOfWholeNodesIsEchoed() throws IOException {
        List<String> names = List.of("a", "b", "c", "d");
        ExtenderRequest request = parse(names.stream()
                .map("{\"metadata\":{\"name\":\"%s\"}}"::formatted)
                .collect(joining(" , ", "{" + POD + ",\"Nodes\":{\"items\":[", "]}}")));
        for (Set<String> passing : Sets.powerSet(Set.copyOf(names))) {
            String[] rejections = names.stream()
                    .map(name -> passing.contains(name) ? null : "no")
                    .toArray(String[]::new);
            assertThat(Json.MAPPER
                            .readTree(text(ExtenderReply.filter(request, rejections)))
                            .at("/Nodes/items")
                            .findValuesAsText("name"))
                    .containsExactlyInAnyOrderElementsOf(passing);
        }
    }

    @Test
    void findsANodeHoweverItsNameIsWritten() {
        NodeRows nodes = new NodeRows(Stream.of("a", "b")
                .map(name -> NodeInfo.of(TestNode.node(name).get()))
                .toList());
        assertThat(parse("{" + POD + ",\"NodeNames\":[\"b\",\"\\u0061\",\"ab\"]}")
                        .rowsIn(nodes))
                .containsExactly(1, 0, 2);
    }

    @Test
    void listsScoresBestFirst() {
        assertThat(text(ExtenderReply.prioritize(
                        parse("{" + POD + ",\"NodeNames\":[\"a\",\"b\",\"c\"]}"),
                        new int[] {0, NodeVerdicts.UNSCORED, 10})))
                .isEqualTo("[{\"Host\":\"c\",\"Score\":10},{\"Host\":\"a\",\"Score\":0}]");
        assertThat(text(ExtenderReply.prioritize(parse("{" + POD + ",\"Nodes\":{\"items\":null}}"), new int[0])))
                .isEqualTo("[]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''|must be a JSON object
            [1]|must be a JSON object
            {"Pod":|not valid JSON
            {"NodeNames":[]}|Pod is missing
            {"Pod":{}}|Nodes and NodeNames are both missing
            {"Pod":3,"NodeNames":[]}|Pod must be an object
            {"Pod":{"spec":{"containers":7}},"NodeNames":[]}|Pod.spec.containers: the value has the wrong type
            {"Pod":{"spec":{"containers":[null]}},"NodeNames":[]}|Pod has a null
            {"Pod":{},"NodeNames":"a"}|NodeNames must be a list
            {"Pod":{},"NodeNames":["a",1]}|only strings
            {"Pod":{},"Nodes":[]}|Nodes must be an object
            {"Pod":{},"Nodes":{"items":[{}]}}|a node has no name
            {"Pod":{},"NodeNames":[]} {}|goes on after
            """)
    void namesWhatIsWrong(String body, String cause) {
        assertThatThrownBy(() -> parse(body))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Property(seed = "4", tries = 100)
    void anyNameSurvivesTheRoundTrip(@ForAll @StringLength(min = 1, max = 253) String name) throws IOException {
        ExtenderRequest request = parse("{" + POD + ",\"NodeNames\":[" + TextNode.valueOf(name) + "]}");
        assertThat(Json.MAPPER
                        .readTree(text(ExtenderReply.prioritize(request, new int[] {1})))
                        .at("/0/Host")
                        .asText())
                .isEqualTo(name);
    }
}
