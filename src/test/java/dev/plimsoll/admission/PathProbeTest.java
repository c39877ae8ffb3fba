package dev.plimsoll.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class PathProbeTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Step STEP = PathProbe.step("system", "r1");
    private static final Outcome UNSEEN = new Outcome(STEP, Outcome.Result.DONE, Json.object(), null);
    private static final Outcome REACHED =
            failure(403, "denied the request: " + PathProbe.reply(dryRun()).message());

    private final PathProbe probe = new PathProbe(Duration.ofSeconds(5));

    @Test
    void aProofHoldsOnlyInTheNamespacesThatWereRegistered() {
        Reachability proof =
                Reachability.reached(Registration.validating("guard").inNamespaces(List.of("old")));
        assertThat(proof.reachableIn("old")).isTrue();
        assertThat(proof.reachableIn("new")).isFalse();
        assertThat(Reachability.pending().reachableIn("old")).isFalse();
    }

    @Test
    void aProofIsOfOneRevisionAndIsRepeated() {
        at(0, REACHED);
        assertThat(List.of(probe.proves("r1"), probe.proves("r2"))).containsExactly(true, false);
        assertThat(probe.due("r1", START.plusSeconds(14))).isFalse();
        assertThat(probe.due("r1", START.plusSeconds(15))).isTrue();
        assertThat(probe.due("r2", START)).isTrue();
    }

    @Test
    void onlyLastingSilenceBreaksIt() {
        at(0, REACHED);
        List.of(15, 16, 17, 29).forEach(second -> at(second, UNSEEN));
        assertThat(probe.proves("r1")).isTrue();
        at(30, UNSEEN);
        assertThat(probe.proves("r1")).isFalse();
        assertThat(probe.problem()).contains("cannot reach the webhook at port 443 of Service system/plimsoll");
        at(35, REACHED);
        assertThat(probe.problem()).isEmpty();
    }

    @Test
    void anAbsentApiServerSaysNothingAndAnotherRefusalProvesNothing() {
        at(0, REACHED);
        List.of(15, 30, 45).forEach(second -> at(second, failure(0, "no answer")));
        assertThat(probe.proves("r1")).isTrue();
        List.of(60, 75, 90).forEach(second -> at(second, failure(403, "leases is forbidden")));
        assertThat(probe.problem()).contains("leases is forbidden");
    }

    private void at(int second, Outcome outcome) {
        probe.record("r1", outcome, new Endpoint("system", "plimsoll", null), START.plusSeconds(second));
    }

    private static Outcome failure(int code, String message) {
        return new Outcome(
                STEP,
                Outcome.Result.FAILED,
                Json.object(),
                new ApiException(code, message, Json.object(), Duration.ZERO));
    }

    private static Review dryRun() {
        return ReviewTest.parse("\"dryRun\": true");
    }
}
