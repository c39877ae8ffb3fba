package dev.plimsoll.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Iterables;
import dev.plimsoll.model.Size;
import dev.plimsoll.replay.ReplayReport.PolicyFigures;
import dev.plimsoll.simulate.SimulationSettings;
import dev.plimsoll.simulate.Trace;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReplayTest {
    private static Replay replay(Trace trace, Duration warmUp, Duration lag) {
        return new Replay(
                trace,
                new SimulationSettings(Size.of("32", "128Gi"), Duration.ofDays(3), 1, warmUp, lag),
                Inflation.DEFAULTS,
                0.1);
    }

    private static PolicyFigures figures(Replay replay, PolicyName policy) {
        replay.run(policy);
        return Iterables.getLast(replay.report().policies());
    }

    private static PolicyFigures asRequested(String csv) {
        return figures(replay(Traces.read(csv), Duration.ZERO, Duration.ZERO), PolicyName.REQUESTS);
    }

    private static List<String> placements(Trace trace, PolicyName policy, Duration lag) throws IOException {
        StringWriter rows = new StringWriter();
        replay(trace, Duration.ZERO, lag).run(policy, rows);
        return rows.toString().lines().skip(1).toList();
    }

    @ParameterizedTest
    @EnumSource(MadeUpTrace.class)
    void theBoundsHoldOnMadeUpTracesWithLateReadings(MadeUpTrace kind) {
        Replay replay = replay(kind.of(60, 12, 1), Duration.ofDays(7), Duration.ofMinutes(10));

        PolicyFigures packed = figures(replay, PolicyName.PLIMSOLL);

        assertThat(packed.meanNodes())
                .isLessThan(0.7 * figures(replay, PolicyName.REQUESTS).meanNodes());
        assertThat(packed.cpuOverloadPercent()).isLessThanOrEqualTo(0.1);
        assertThat(packed.memoryOverloadPercent()).isLessThanOrEqualTo(0.005);
        assertThat(packed.unservedCpuPercent()).isLessThanOrEqualTo(0.02);
        assertThat(packed.movesPerPodDay()).isLessThanOrEqualTo(0.1);
    }

    /** The interval at the cut is placed before its use is known, and with a lag so are the next two. */
    @ParameterizedTest
    @EnumSource(PolicyName.class)
    void anotherFutureChangesNoEarlierPlacement(PolicyName policy) throws IOException {
        int cut = 2 * MadeUpTrace.DAY;
        int known = cut + 2;
        Traces.Row past = (workload, at) -> workload == 0 ? "" : "6,4,8," + (0.5 + (at + workload) % 7 / 10.0) + ",2";
        Traces.Row future = (workload, at) ->
                at > known ? "8,4,8,3.9,7" : at >= cut && workload > 0 ? "6,4,8,3.9,7" : past.at(workload, at);

        List<String> calm = placements(Traces.read(Traces.csv(9, cut + 50, past)), policy, Duration.ofMinutes(10));
        List<String> wild = placements(Traces.read(Traces.csv(9, cut + 90, future)), policy, Duration.ofMinutes(10));

        Predicate<String> earlier = row -> Integer.parseInt(row.substring(0, row.indexOf(','))) <= 5 * known;
        assertThat(wild.stream().filter(earlier).toList())
                .hasSizeGreaterThanOrEqualTo(48)
                .isEqualTo(calm.stream().filter(earlier).toList());
        assertThat(wild).isNotEqualTo(calm);
    }

    @Test
    void memoryAndThePodCountLimitANodeToo() {
        assertThat(asRequested(Traces.csv(1, 8, (workload, at) -> "12,0.1,32,0.1,1"))
                        .meanNodes())
                .isEqualTo(3);
        assertThat(asRequested(Traces.csv(1, 8, (workload, at) -> "221,0.01,0.01,0,0"))
                        .meanNodes())
                .isEqualTo(3);
    }

    @Test
    void overloadAndUnservedCpuAreCountedFromRealSizes() {
        PolicyFigures figures = asRequested(Traces.csv(1, 10, (workload, at) -> at == 4 ? "4,1,1,10,40" : "4,1,1,1,1"));

        assertThat(figures.cpuOverloadPercent()).isEqualTo(10);
        assertThat(figures.memoryOverloadPercent()).isEqualTo(10);
        assertThat(figures.unservedCpuPercent()).isCloseTo(100 * 8.0 / 76, within(1e-9));
    }

    @Test
    void aPodThatNoNodeCanHoldStaysPendingAndUnserved() {
        String csv = Traces.csv(2, 8, (workload, at) -> workload == 0 ? "1,40,1,3,1" : "1,1,1,1,1");

        assertThat(asRequested(csv))
                .extracting(PolicyFigures::meanNodes, PolicyFigures::unservedCpuPercent)
                .containsExactly(1.0, 75.0);
        assertThat(replay(Traces.read(csv), Duration.ZERO, Duration.ZERO).oversized())
                .containsExactly("w0");
    }

    @Test
    void missingDataIsNotIdleTime() {
        assertThat(asRequested(Traces.csv(1, 40, (workload, at) -> at > 9 && at < 30 ? "" : "2,20,1,40,1")))
                .extracting(PolicyFigures::meanNodes, PolicyFigures::cpuOverloadPercent)
                .containsExactly(2.0, 100.0);
        assertThat(asRequested(Traces.csv(1, 40, (workload, at) -> at > 9 ? "2,20,1,," : "2,20,1,40,1"))
                        .cpuOverloadPercent())
                .isEqualTo(100);
    }

    @Test
    void theAutoscalerAddsANodeForAPendingPodAndRemovesItOnceEmpty() throws IOException {
        String csv = Traces.csv(2, 20, (workload, at) -> workload == 0 || (at >= 5 && at < 10) ? "1,20,1,1,1" : "");

        assertThat(placements(Traces.read(csv.replace("w1", "=cmd")), PolicyName.REQUESTS, Duration.ZERO))
                .containsExactly("0,w0,0,node-1", "25,'=cmd,0,node-2", "50,'=cmd,0,");
        assertThat(asRequested(csv).meanNodes()).isEqualTo(1 + 7 / 20.0);
    }

    @Test
    void aTinyAgentChangesLittle() {
        Traces.Row services = (workload, at) -> workload == 0 ? "" : "8,4,8,0.5,2";
        Traces.Row withAgent = (workload, at) -> workload == 0 ? "1,0.001,0.01,0.05,0.05" : services.at(workload, at);

        assertThat(Stream.of(services, withAgent)
                        .map(rows -> replay(Traces.read(Traces.csv(13, 900, rows)), Duration.ofDays(2), Duration.ZERO))
                        .map(replay -> figures(replay, PolicyName.PLIMSOLL).meanNodes()))
                .containsExactly(2.0, 2.0);
    }

    @Test
    void aTracesNameStaysTextInThePage() {
        Replay replay =
                replay(Traces.read(Traces.csv(1, 8, (workload, at) -> "1,1,1,1,1")), Duration.ZERO, Duration.ZERO);
        replay.run(PolicyName.PLIMSOLL);

        assertThat(replay.html("<script>%s")).contains("&lt;script&gt;%s").doesNotContain("<script>", "NaN");
    }
}
