package dev.plimsoll.feature.placement.extender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.model.text.BadInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PreemptionRequestTest {
    static final String UIDS = """
            {"Pod":{},"NodeNameToVictims":null,"NodeNameToMetaVictims":{
             "a":{"Pods":[{"UID":"1"},{"UID":"2"}],"NumPDBViolations":1},"b":{"Pods":[{"UID":"3"}],"NumPDBViolations":0}}}""";
    static final String WHOLE = """
            {"pod":{},"nodeNameToMetaVictims":null,"nodeNameToVictims":{
             "a":{"numPDBViolations":1,"pods":[{"metadata":{"ownerReferences":[{"uid":"9"}],"uid":"1"}},{"metadata":{"uid":"2"},"spec":{}}]},
             "b":{"pods":[{"metadata":{"uid":"3"}}]}}}""";

    private static PreemptionRequest parse(String body) {
        return new PreemptionRequest(body.getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(strings = {UIDS, WHOLE})
    void keepsTheVictimsOfTheNodesThatPass(String body) {
        PreemptionRequest request = parse(body);
        assertThat(request.nodes()).containsExactly("a", "b");
        assertThat(request.victimUids()).containsExactly("1", "2", "3");
        assertThat(request.reply(new String[] {null, "hot"}).toString(UTF_8)).isEqualTo("""
                {"NodeNameToMetaVictims":{"a":{"Pods":[{"UID":"1"},{"UID":"2"}],"NumPDBViolations":1}}}""");
    }

    @Test
    void takesTheLongestNodeName() {
        String name = "n".repeat(253);
        assertThat(parse(UIDS.replace("\"b\"", '"' + name + '"')).nodes()).containsExactly("a", name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []|NodeNameToMetaVictims must be an object
            {"":{}}|empty or too long
            {"a":{"Pods":{}}}|Pods must be a list
            {"a":{"Pods":[{}]}}|a victim must have one UID
            {"a":{"NumPDBViolations":"1"}}|NumPDBViolations must be a whole number
            """)
    void namesWhatIsWrong(String victims, String cause) {
        assertThatThrownBy(() -> parse("{\"Pod\":{},\"NodeNameToMetaVictims\":" + victims + "}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }
}
