package dev.plimsoll.replay;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;

/** Four policies, run over one trace. */
public final class Replay {
    static final String BEST_STATIC = "best-static";

    private static final BigDecimal RATIO_STEP = new BigDecimal("0.01");

    private final Trace trace;
    private final Map<String, Tally> tallies = new LinkedHashMap<>();
    private final ReplayReport report;

    public Replay(Trace trace, Scenario scenario) {
        this.trace = trace;
        Pool pool = new Pool(trace, scenario);
        BigDecimal best = bestStatic(pool, scenario);
        tallies.put("none", fixed(pool, BigDecimal.ONE));
        tallies.put(BEST_STATIC, fixed(pool, best));
        tallies.put("katalyst", pool.run(() -> new KatalystPolicy(scenario)));
        tallies.put("plimsoll", pool.run(() -> new PlimsollPolicy(scenario, trace.step())));
        Map<String, BigDecimal> ratios = Map.of("none", BigDecimal.ONE, BEST_STATIC, best);
        report = new ReplayReport(
                scenario,
                new ReplayReport.Span(
                        trace.workloads().size(),
                        trace.intervals(),
                        trace.step().toMillis() / 60_000.0,
                        Tally.warmUp(trace)),
                tallies.entrySet().stream()
                        .map(run -> run.getValue().report(run.getKey(), ratios.get(run.getKey())))
                        .toList());
    }

    /** By bisection, as overload grows with the ratio. It is 1 if even that exceeds the budget. */
    private static BigDecimal bestStatic(Pool pool, Scenario scenario) {
        BigDecimal within = BigDecimal.ONE;
        BigDecimal beyond = scenario.maxRatio();
        if (fixed(pool, beyond).overloadPercent() <= scenario.overloadBudget()) {
            return beyond;
        }
        while (beyond.subtract(within).compareTo(RATIO_STEP) > 0) {
            BigDecimal middle = within.add(beyond).divide(BigDecimal.valueOf(2), 2, RoundingMode.HALF_UP);
            if (fixed(pool, middle).overloadPercent() <= scenario.overloadBudget()) {
                within = middle;
            } else {
                beyond = middle;
            }
        }
        return within;
    }

    private static Tally fixed(Pool pool, BigDecimal ratio) {
        return pool.run(() -> () -> ratio);
    }

    public ReplayReport report() {
        return report;
    }

    /** A page that needs no network and no script. */
    public String html(String traceName) {
        return new ReplayPage(trace, report, tallies).render(traceName);
    }
}
