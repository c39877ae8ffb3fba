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
    private static final String TRACE = Traces.csv(3, 48, (workload, at) -> "8,4,8Gi,500m,2");

    @Test
    @Tag("native")
    void comparesEveryPolicyAndWritesAPage(@TempDir Path folder) {
        JsonNode policies = plimsoll("replay", "-f", "-", "-o=json", "--html")
                .stdin(TRACE)
                .in(folder)
                .run()
                .ok()
                .json()
                .path("policies");

        assertThat(policies.findValuesAsText("name"))
                .containsExactly("requests", "right-sized", "katalyst", "plimsoll-overcommit", "plimsoll");
        assertThat(policies.path(0).fieldNames())
                .toIterable()
                .containsExactly(
                        "name",
                        "meanNodes",
                        "peakNodes",
                        "cpuOverloadPercent",
                        "memoryOverloadPercent",
                        "unservedCpuPercent",
                        "movesPerPodDay");
        assertThat(policies.at("/0/meanNodes").asDouble()).isEqualTo(3);
        assertThat(folder.resolve("replay.html")).content().contains("Nodes over time", "Replay of stdin");
    }

    @Test
    void printsATableAndThePlacementsOfOnePolicy(@TempDir Path folder) {
        String table = plimsoll(
                        "replay",
                        "-f",
                        "-",
                        "--policy=requests",
                        "--node-size=16",
                        "--node-memory=64Gi",
                        "--placements=p.csv")
                .stdin(TRACE)
                .in(folder)
                .run()
                .ok()
                .stdout();

        assertThat(table).containsPattern("requests +6\\.0 +100\\.0 % +6 +0\\.000 %");
        assertThat(folder.resolve("p.csv")).content().startsWith("minute,workload,replica,node\n0,w0,0,node-1\n");
    }

    @Test
    void aTraceOfPercentagesIsRefusedWithTheWayToANewOne() {
        assertThat(plimsoll("replay", "-f", "-")
                        .stdin("workload,minute,cpu_percent,memory_percent\nw,0,1,1\n")
                        .run()
                        .expect(2)
                        .stderr())
                .contains("stdin:1:", "savings --save-trace");
    }

    @Test
    @Tag("slow")
    void packsGooglesTraceOnUnderAThirdOfItsNodesWithinTheBounds() {
        String trace = upstream("traces/google-10d.csv.gz").toString();
        JsonNode policies = plimsoll("replay", "-f", trace, "--warm-up=72h", "--policy=requests,plimsoll", "-o=json")
                .run()
                .ok()
                .json()
                .path("policies");

        JsonNode packed = policies.path(1);
        assertThat(packed.path("meanNodes").asDouble())
                .isBetween(1.0, 0.3 * policies.at("/0/meanNodes").asDouble());
        assertThat(packed.path("cpuOverloadPercent").asDouble()).isLessThanOrEqualTo(0.1);
        assertThat(packed.path("memoryOverloadPercent").asDouble()).isLessThanOrEqualTo(0.005);
        assertThat(packed.path("unservedCpuPercent").asDouble()).isLessThanOrEqualTo(0.02);
        assertThat(packed.path("movesPerPodDay").asDouble()).isLessThanOrEqualTo(0.1);
    }
}
