package dev.plimsoll.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StatusTurnsTest {
    @Test
    void namespacesTakeTurnsAndOneRefusalStopsNoOther() {
        Plan due = Plan.concat(Stream.concat(
                        IntStream.range(0, 150).mapToObj(i -> status("tenant", "p" + i)),
                        Stream.of(status("team", "last")))
                .toList());
        StatusTurns turns = new StatusTurns();
        List<List<String>> passes = new ArrayList<>();
        for (int pass = 0; pass < 3; pass++) {
            turns.write(
                    due,
                    plan -> {
                        passes.add(plan.steps().stream()
                                .map(step -> step.target().name())
                                .toList());
                        return plan.steps().stream()
                                .map(StatusTurnsTest::forbidFirst)
                                .toList();
                    },
                    Instant.EPOCH.plusSeconds(pass));
        }

        assertThat(passes)
                .allSatisfy(names ->
                        assertThat(names).hasSize(StatusTurns.WRITES_PER_PASS).contains("last"));
        assertThat(passes.get(0)).contains("p0").doesNotContain("p149");
        assertThat(passes.get(1)).contains("p149").doesNotContain("p0");
    }

    private static Plan status(String namespace, String name) {
        return Plan.status(new StatusUpdate(
                TasPolicy.TYPE, TasPolicy.TYPE.named(namespace, name).skeleton(), Map.of("message", "new")));
    }

    private static Outcome forbidFirst(Step step) {
        return step.target().name().equals("p0")
                ? new Outcome(
                        step,
                        Outcome.Result.FAILED,
                        Json.object(),
                        new ApiException(403, "no", Json.object(), Duration.ZERO))
                : new Outcome(step, Outcome.Result.DONE, Json.object(), null);
    }
}
