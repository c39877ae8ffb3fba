package dev.plimsoll.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.ResourceName;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReplayTest {
    private static final Trace QUARTER = Traces.read(Traces.csv(3, 144, (workload, sample) -> 25));

    @Test
    void aConstantLoadGivesTheFiguresThatArithmeticDoes() {
        List<ReplayReport.Policy> policies =
                new Replay(QUARTER, scenario(80, 1)).report().policies();

        assertThat(policies)
                .extracting(ReplayReport.Policy::name)
                .containsExactly("none", "best-static", "katalyst", "plimsoll");
        assertThat(policies).extracting(ReplayReport.Policy::overloadPercent).containsOnly(0.0);
        // The pod at the head of the backlog leaves about a twentieth of a node unfilled.
        assertThat(policies.get(0).density()).isBetween(0.92, 1.0);
        assertThat(policies.get(1).ratio()).isBetween(new BigDecimal("4.00"), new BigDecimal("4.02"));
        assertThat(policies.get(3).density()).isBetween(3.05, 3.2);
        assertThat(policies.get(3).changesPerNodeHour()).isLessThan(0.1);
    }

    @Test
    void katalystFollowsItsFormula() {
        KatalystPolicy policy = new KatalystPolicy(scenario(80, 1));
        policy.observe(Instant.EPOCH, 6 / 16.0, 12 / 16.0);
        assertThat(policy.ratio()).isEqualTo("1.20");
    }

    @Test
    void theSeedAloneDecidesTheBacklog() {
        ReplayReport report = new Replay(QUARTER, scenario(80, 1)).report();
        assertThat(new Replay(QUARTER, scenario(80, 1)).report()).isEqualTo(report);
        assertThat(new Replay(QUARTER, scenario(80, 2)).report().policies()).isNotEqualTo(report.policies());
    }

    @Test
    void plimsollCannotSeeAJumpComing() {
        Trace jump = Traces.read(Traces.csv(3, 144, (workload, sample) -> sample < 100 ? 25 : 50));
        Tally calm = plimsoll(QUARTER);
        Tally surprised = plimsoll(jump);
        assertThat(surprised.density(0, 101)).isEqualTo(calm.density(0, 101));
        assertThat(surprised.overloadPercent(100, 101)).isEqualTo(100);
        assertThat(surprised.density(101, 144)).isLessThan(calm.density(101, 144));
    }

    @Test
    void followingADailyCycleBeatsAnyFixedRatioWithinTheBudget() {
        Random noise = new Random(1);
        Trace daily = Traces.read(Traces.csv(
                50,
                288,
                (workload, sample) -> (5 + workload)
                        * (1 + 0.3 * Math.sin(2 * Math.PI * sample / 288))
                        * (0.9 + 0.2 * noise.nextDouble())));
        List<ReplayReport.Policy> policies =
                new Replay(daily, scenario(90, 1)).report().policies();
        assertThat(policies.get(3).density())
                .isGreaterThan(1.3 * policies.get(1).density());
        assertThat(policies.get(3).overloadPercent()).isLessThanOrEqualTo(0.1);
    }

    @Test
    void thePageDrawsEachPolicyTwiceAndKeepsTheNameText() {
        String page = new Replay(QUARTER, scenario(80, 1)).html("<b>100%s.csv");
        assertThat(page).contains("&lt;b&gt;100%s.csv").doesNotContain("<b>", "NaN");
        assertThat(page.lines().filter(line -> line.startsWith("<polyline"))).hasSize(8);
    }

    private static Tally plimsoll(Trace trace) {
        Scenario scenario = scenario(80, 1);
        return new Pool(trace, scenario).run(() -> new PlimsollPolicy(scenario, trace.step()));
    }

    private static Scenario scenario(int target, long seed) {
        return new Scenario(ResourceName.CPU, target, BigDecimal.TEN, 60, 60, 0.1, 20, 32, 240, seed);
    }
}
