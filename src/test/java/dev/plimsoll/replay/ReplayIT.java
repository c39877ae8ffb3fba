package dev.plimsoll.replay;

import static dev.plimsoll.testing.Cli.plimsoll;
import static dev.plimsoll.testing.Upstream.upstream;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayIT {
    @Test
    @Tag("native")
    void printsATableAndWritesAPage(@TempDir Path folder) {
        String table = plimsoll("replay", "-f", "-", "--resource", "memory", "--html")
                .stdin(Traces.csv(3, 48, (workload, sample) -> 25))
                .in(folder)
                .run()
                .ok()
                .stdout();

        assertThat(table).containsPattern("best-static +2(\\.0\\d)? +1\\.9\\d +1\\.00x +0\\.000 %");
        assertThat(folder.resolve("replay.html")).content().contains("<svg", "Replay of stdin");
    }

    @Test
    void aBadTraceIsBadInput() {
        assertThat(plimsoll("replay", "-f", "-")
                        .stdin(Traces.HEADER + "w,0,lots,1\n")
                        .run()
                        .expect(2)
                        .stderr())
                .contains("stdin:2: cpu_percent");
    }

    @Test
    @Tag("native")
    void beatsTheBestFixedRatioOnGooglesTraceWithinTheBudget() {
        String trace = upstream("traces/google-2011-jobs.csv.gz").toString();
        JsonNode policies = plimsoll("replay", "-f", trace, "--target=95", "--max-ratio=10", "-o=json")
                .run()
                .ok()
                .json()
                .path("policies");

        assertThat(policies.findValuesAsText("name")).containsExactly("none", "best-static", "katalyst", "plimsoll");
        assertThat(policies.at("/3/density").asDouble()
                        / policies.at("/1/density").asDouble())
                .isGreaterThan(1.28);
        assertThat(policies.at("/3/overloadPercent").asDouble()).isLessThanOrEqualTo(0.1);
    }
}
