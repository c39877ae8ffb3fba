package dev.plimsoll.replay;

import dev.plimsoll.simulate.Trace;
import dev.plimsoll.simulate.WorkloadTrace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Clusters of services that request four to ten times the CPU they use, follow a shared day, and are noisy. Each kind adds
 * one thing that goes wrong for a policy which only looks at the present. Rows are five minutes apart.
 */
public enum MadeUpTrace {
    DAILY_CYCLE,
    /** Once a week, a fifth of the services use four times their CPU for three hours, and jobs run for four. */
    WEEKLY_BATCH,
    /** On the tenth day, at the daily peak, a quarter of the services begin to use half as much again. */
    STEP_CHANGE,
    /** From the ninth day, a tenth of the services' memory grows to their whole request, every two days. */
    LEAK,
    /** On the tenth day a fifth more services arrive, and use most of what they request. */
    NEW_WORKLOAD,
    /** Replicas follow the day, as under an HPA. */
    SCALING;

    static final int DAY = 288;
    private static final int HOUR = 12;
    private static final int TENTH_NOON = 9 * DAY + 12 * HOUR;

    public Trace of(int services, int days, long seed) {
        List<WorkloadTrace> workloads = new ArrayList<>();
        int extra = this == NEW_WORKLOAD ? services / 5 : this == WEEKLY_BATCH ? services / 10 : 0;
        for (int i = 0; i < services + extra; i++) {
            workloads.add(workload(i, i >= services, days * DAY, new SplittableRandom(seed * 1_000_003 + i).split()));
        }
        return new Trace(workloads, days * DAY, Duration.ofMinutes(5), 0);
    }

    private WorkloadTrace workload(int index, boolean extra, int intervals, SplittableRandom random) {
        int replicas = 2 + random.nextInt(5);
        float cores = 1 << random.nextInt(3);
        float memory = cores * (2 << random.nextInt(2));
        double cpuShare = extra ? 0.7 : 0.1 + 0.15 * random.nextDouble();
        double memoryShare = extra ? 0.7 : 0.2 + 0.2 * random.nextDouble();
        double peakAt = (10 + 4 * random.nextDouble()) * HOUR;
        float[] rows = new float[intervals * WorkloadTrace.COLUMNS];
        for (int at = 0; at < intervals; at++) {
            double day = Math.cos(2 * Math.PI * (at - peakAt) / DAY);
            double cpu = cpuShare * (1 + (extra ? 0.2 : 0.5) * day) * (1 + 0.1 * random.nextGaussian());
            double used = memoryShare * (1 + 0.05 * day + 0.01 * random.nextGaussian());
            int ofWeek = at % (7 * DAY) - 3 * DAY - 11 * HOUR;
            int running = this == SCALING ? (int) Math.round(replicas * (1 + 0.4 * day)) : replicas;
            if (this == WEEKLY_BATCH && extra) {
                running = ofWeek >= 0 && ofWeek < 4 * HOUR ? replicas : 0;
            } else if (this == WEEKLY_BATCH && index % 5 == 0 && ofWeek >= 0 && ofWeek < 3 * HOUR) {
                cpu *= 4;
            } else if (this == STEP_CHANGE && index % 4 == 0 && at >= TENTH_NOON) {
                cpu *= 1.5;
                used *= 1.5;
            } else if (this == LEAK && index % 10 == 0 && at >= 8 * DAY) {
                used += (1 - used) * (at % (2 * DAY)) / (2 * DAY);
            } else if (this == NEW_WORKLOAD && extra && at < TENTH_NOON) {
                running = 0;
            }
            float[] row = {
                running == 0 ? Float.NaN : running, cores, memory, (float) (cores * cpu), (float) (memory * used)
            };
            System.arraycopy(row, 0, rows, at * row.length, row.length);
        }
        return new WorkloadTrace("service-%05d".formatted(index), 0, rows);
    }

    public static void write(Trace trace, Appendable csv) throws IOException {
        csv.append(TraceReader.HEADER).append('\n');
        for (WorkloadTrace workload : trace.workloads()) {
            for (int at = 0; at < trace.intervals(); at++) {
                if (workload.replicas(at) > 0) {
                    csv.append(workload.name() + "," + 5 * at + "," + workload.replicas(at));
                    for (int column = WorkloadTrace.CPU_REQUEST; column < WorkloadTrace.COLUMNS; column++) {
                        csv.append("," + Math.round(1000 * workload.at(at, column)) / 1000.0);
                    }
                    csv.append('\n');
                }
            }
        }
    }
}
