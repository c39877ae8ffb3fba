package dev.plimsoll.feature.placement.extender;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.google.common.base.Utf8;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Fuzz;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonCursorTest {
    @Test
    void acceptsJustWhatJacksonAccepts() {
        Fuzz.bytes(
                List.of(
                        "[0,-1.5e+3,2E-7,true,false,null]",
                        "{ \"a\" : [ {} , [] ] ,\r\n\t\"b\":{}}",
                        "[\"a text that is longer than a word\",\"\\u00e9\\n\\/\\\\\",\"é€\"]"),
                List.of("0", "-", ".", "e", ",", "\\", "\\u", "\"", " ", "\t", "[]", "null"),
                text -> assertThat(cursorAccepts(text)).isEqualTo(jacksonAccepts(text)));
    }

    @Test
    void seesEveryByteAtEveryPlaceInAWord() {
        for (int place = 1; place < 20; place++) {
            for (int value = 0; value < 256; value++) {
                byte[] text = ('"' + "x".repeat(19) + '"').getBytes(UTF_8);
                text[place] = (byte) value;
                assertThat(cursorAccepts(text)).as("%d at %d", value, place).isEqualTo(jacksonAccepts(text));
            }
        }
    }

    private static boolean cursorAccepts(byte[] text) {
        try {
            JsonCursor json = new JsonCursor(text);
            json.skipValue();
            return json.atEnd();
        } catch (BadInputException refused) {
            return false;
        }
    }

    private static boolean jacksonAccepts(byte[] text) {
        try {
            return Utf8.isWellFormed(text)
                    && !Json.MAPPER
                            .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readTree(new String(text, UTF_8))
                            .isMissingNode();
        } catch (IOException refused) {
            return false;
        }
    }
}
