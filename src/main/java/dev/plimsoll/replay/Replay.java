package dev.plimsoll.replay;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;
import static dev.plimsoll.model.text.BadInputException.require;

import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.simulate.IntervalScore;
import dev.plimsoll.simulate.SimulationSettings;
import dev.plimsoll.simulate.Trace;
import dev.plimsoll.simulate.TraceSimulation;
import dev.plimsoll.simulate.WorkloadTrace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Policies side by side on one trace. */
public final class Replay {
    private final Trace trace;
    private final SimulationSettings settings;
    private final Inflation inflation;
    private final double overloadBudget;
    private final Map<PolicyName, List<IntervalScore>> scores = new LinkedHashMap<>();

    /** {@code overloadBudget} is the percentage of node-intervals with CPU overload that the report calls kept. */
    public Replay(Trace trace, SimulationSettings settings, Inflation inflation, double overloadBudget) {
        this.trace = trace;
        this.settings = settings;
        this.inflation = inflation;
        this.overloadBudget = overloadBudget;
        require(
                trace.intervalsIn(settings.warmUp()) < trace.intervals(),
                "--warm-up must be shorter than the trace, which is " + Durations.format(trace.length()));
    }

    /** A week, in which the history fills, or a quarter of a trace that could not spare one. */
    public static Duration usualWarmUp(Trace trace) {
        return Comparators.min(Duration.ofDays(7), trace.step().multipliedBy(trace.intervals() / 4));
    }

    /** The workloads whose pods no node could hold at some time. */
    public List<String> oversized() {
        return trace.workloads().stream()
                .filter(workload -> IntStream.range(0, trace.intervals())
                        .anyMatch(at -> workload.replicas(at) > 0
                                && !workload.requests(at).fitsIn(settings.nodeSize())))
                .map(WorkloadTrace::name)
                .toList();
    }

    public void run(PolicyName policy) {
        run(policy, (interval, workload, replica, node) -> {});
    }

    /** Also writes a row of CSV whenever a pod's node changes. */
    public void run(PolicyName policy, Writer placements) throws IOException {
        CSVPrinter rows = new CSVPrinter(
                placements, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
        rows.printRecord("minute", "workload", "replica", "node");
        try {
            run(policy, (interval, workload, replica, node) -> {
                try {
                    rows.printRecord(minute(interval), asText(workload), replica, node);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw new IOException(Throwables.getRootCause(e).getMessage(), e);
        }
    }

    private void run(PolicyName policy, TraceSimulation.PlacementListener listener) {
        scores.put(
                policy,
                TraceSimulation.run(
                        trace, settings, policy.create(inflation, trace.step(), settings.readingLag()), listener));
    }

    private String minute(int interval) {
        return BigDecimal.valueOf(trace.firstMinute() + interval * (trace.step().toSeconds() / 60.0))
                .setScale(4, RoundingMode.HALF_EVEN)
                .stripTrailingZeros()
                .toPlainString();
    }

    /** A spreadsheet would run a name that begins like a formula. */
    private static String asText(String name) {
        return "=+-@".indexOf(name.charAt(0)) >= 0 ? "'" + name : name;
    }

    public ReplayReport report() {
        int warmUp = trace.intervalsIn(settings.warmUp());
        List<ReplayReport.PolicyFigures> figures = new ArrayList<>();
        scores.forEach((policy, all) -> {
            IntervalScore sum = IntervalScore.sum(all.subList(warmUp, all.size()));
            figures.add(new ReplayReport.PolicyFigures(
                    policy.toString(),
                    sum.meanNodes(),
                    sum.peakNodes(),
                    sum.cpuOverloadPercent(),
                    sum.memoryOverloadPercent(),
                    sum.unservedCpuPercent(),
                    sum.movesPerPodDay(trace.step())));
        });
        int missing = (int) IntStream.range(0, trace.intervals())
                .filter(at -> !trace.recorded(at))
                .count();
        return new ReplayReport(
                new ReplayReport.Scenario(
                        CPU.format(settings.nodeSize().cpuMillis(), ""),
                        MEMORY.format(settings.nodeSize().memoryBytes(), "1Gi"),
                        settings.meanLifetime().toMinutes(),
                        settings.readingLag().toSeconds() / 60.0,
                        settings.seed(),
                        inflation.target(),
                        inflation.maxRatio(),
                        overloadBudget),
                new ReplayReport.Span(
                        trace.workloads().size(),
                        trace.intervals(),
                        trace.step().toSeconds() / 60.0,
                        warmUp,
                        missing),
                figures);
    }

    public String html(String traceName) {
        return new ReplayPage(trace, report(), scores).render(traceName);
    }
}
