package dev.plimsoll.replay;

import dev.plimsoll.simulate.WorkloadTrace;
import java.util.Arrays;
import java.util.BitSet;
import java.util.SortedMap;

/** One workload's rows, in any order. They are kept in arrays, as a trace may have millions. */
final class WorkloadRows {
    private static final int COLUMNS = WorkloadTrace.COLUMNS;

    private double[] minutes = new double[16];
    private float[] values = new float[16 * COLUMNS];
    private int count;
    private double firstMinute = Double.POSITIVE_INFINITY;
    private double lastMinute = Double.NEGATIVE_INFINITY;
    private float mostReplicas = 1;

    /** {@code row} is in the order of {@link WorkloadTrace}, with NaN for an empty cell. */
    void add(double minute, float[] row) {
        if (count == minutes.length) {
            minutes = Arrays.copyOf(minutes, count + count / 2);
            values = Arrays.copyOf(values, minutes.length * COLUMNS);
        }
        System.arraycopy(row, 0, values, count * COLUMNS, COLUMNS);
        minutes[count++] = minute;
        firstMinute = Math.min(firstMinute, minute);
        lastMinute = Math.max(lastMinute, minute);
        mostReplicas = higher(mostReplicas, row[WorkloadTrace.REPLICAS]);
    }

    int count() {
        return count;
    }

    /** The minute of the row that was added last. */
    double previousMinute() {
        return minutes[count - 1];
    }

    double firstMinute() {
        return firstMinute;
    }

    double lastMinute() {
        return lastMinute;
    }

    long mostReplicas() {
        return (long) mostReplicas;
    }

    /** Counts how often each distance between one row and the next occurs, in whole seconds. */
    void countSteps(SortedMap<Long, Long> counts) {
        double[] sorted = Arrays.copyOf(minutes, count);
        Arrays.sort(sorted);
        for (int from = 1, to; from < count; from = to) {
            long seconds = seconds(sorted, from);
            for (to = from + 1; to < count && seconds(sorted, to) == seconds; ) {
                to++;
            }
            if (sorted[to - 1] > sorted[from - 1]) {
                counts.merge(seconds, (long) to - from, Long::sum);
            }
        }
    }

    private static long seconds(double[] sorted, int index) {
        return Math.round(60 * (sorted[index] - sorted[index - 1]));
    }

    /** Of several rows in an interval the highest values count. Empty replicas or requests are as in the row before. */
    WorkloadTrace onGrid(String name, double origin, double step) {
        int first = (int) Math.round((firstMinute - origin) / step);
        int cells = (int) Math.round((lastMinute - origin) / step) - first + 1;
        float[] grid = new float[cells * COLUMNS];
        Arrays.fill(grid, Float.NaN);
        BitSet listed = new BitSet(cells);
        for (int row = 0; row < count; row++) {
            int cell = (int) Math.round((minutes[row] - origin) / step) - first;
            listed.set(cell);
            for (int column = 0; column < COLUMNS; column++) {
                grid[cell * COLUMNS + column] = higher(grid[cell * COLUMNS + column], values[row * COLUMNS + column]);
            }
        }
        float[] before = {1, 0, 0};
        for (int cell = listed.nextSetBit(0); cell >= 0; cell = listed.nextSetBit(cell + 1)) {
            for (int column = WorkloadTrace.REPLICAS; column <= WorkloadTrace.MEMORY_REQUEST; column++) {
                int index = cell * COLUMNS + column;
                before[column] = Float.isNaN(grid[index]) ? before[column] : grid[index];
                grid[index] = before[column];
            }
        }
        return new WorkloadTrace(name, first, grid);
    }

    private static float higher(float known, float other) {
        return Float.isNaN(known) || other > known ? other : known;
    }
}
