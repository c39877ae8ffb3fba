package dev.plimsoll.simulate;

import java.time.Duration;
import java.util.List;

/**
 * Recorded use on an even grid of time.
 *
 * @param workloads by name
 * @param firstMinute what the trace calls its first interval
 */
public record Trace(List<WorkloadTrace> workloads, int intervals, Duration step, double firstMinute) {
    public Duration length() {
        return step.multipliedBy(intervals);
    }

    /** How many intervals it takes to cover that time. */
    public int intervalsIn(Duration time) {
        return (int) Math.min(intervals, Math.ceil((double) time.toMillis() / step.toMillis()));
    }

    /** False for an interval of which the trace says nothing at all. That is missing data, and not an idle cluster. */
    public boolean recorded(int interval) {
        for (WorkloadTrace workload : workloads) {
            if (workload.listed(interval)) {
                return true;
            }
        }
        return false;
    }
}
