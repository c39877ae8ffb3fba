package dev.plimsoll.console.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OtherSitesTest {
    @ParameterizedTest
    @CsvSource({
        "localhost:8080, , true",
        "LOCALHOST, , true",
        "127.0.0.1:8080, http://127.0.0.1:8080, true",
        "[::1]:8080, , true",
        "plimsoll.example, https://plimsoll.example, true",
        "other.example:8080, , false",
        "localhost.other.example, , false",
        "127.0.0.1.other.example, , false",
        "localhost:8080, http://localhost:3000, false",
        "localhost:8080, null, false"
    })
    void admitsOnlyItsOwnNamesAndPages(String host, String origin, boolean admitted) {
        assertThat(OtherSites.objection(host, origin, List.of("plimsoll.example"))
                        .isEmpty())
                .isEqualTo(admitted);
    }

    @ParameterizedTest
    @CsvSource({"localhost, true", "127.0.0.2, true", "[::1], true", "0.0.0.0, false", "localhost.example, false"})
    void knowsLoopbackByItsSpelling(String host, boolean loopback) {
        assertThat(OtherSites.loopback(host)).isEqualTo(loopback);
    }
}
