package dev.plimsoll.feature.evaluation.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadIdentityTest {
    @ParameterizedTest
    @CsvSource({
        "system:serviceaccount:own:plimsoll, true, system:serviceaccount:own:plimsoll-evaluation",
        "system:serviceaccount:own:plimsoll, false, system:serviceaccount:own:plimsoll-evaluation",
        "system:serviceaccount:other:renamed, true, system:serviceaccount:other:plimsoll-evaluation",
        "system:serviceaccount:ci:preview, false,",
        "jane@example.com, false,"
    })
    void onlyAPersonOrAPreviewReadsWithItsOwnRights(String user, boolean writes, String account) {
        assertThat(ReadIdentity.account(user, "own", writes)).isEqualTo(Optional.ofNullable(account));
    }
}
