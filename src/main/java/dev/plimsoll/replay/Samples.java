package dev.plimsoll.replay;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One workload's rows, in any order. They are kept in arrays, as a trace may have tens of millions. */
final class Samples {
    interface Visitor {
        void sample(double minute, double percent);
    }

    private double[] minutes = new double[16];
    private float[] percents = new float[16];
    private int count;

    void add(double minute, double percent) {
        if (count == minutes.length) {
            minutes = Arrays.copyOf(minutes, 2 * count);
            percents = Arrays.copyOf(percents, 2 * count);
        }
        minutes[count] = minute;
        percents[count++] = (float) percent;
    }

    int count() {
        return count;
    }

    /** The minute of the row that was added last. */
    double previousMinute() {
        return minutes[count - 1];
    }

    void forEach(Visitor visitor) {
        for (int i = 0; i < count; i++) {
            visitor.sample(minutes[i], percents[i]);
        }
    }

    double firstMinute() {
        return Arrays.stream(minutes, 0, count).min().orElseThrow();
    }

    double lastMinute() {
        return Arrays.stream(minutes, 0, count).max().orElseThrow();
    }

    /** The minutes between each sample and the next. */
    DoubleStream gaps() {
        double[] sorted = Arrays.stream(minutes, 0, count).sorted().toArray();
        return IntStream.range(1, count)
                .mapToDouble(i -> sorted[i] - sorted[i - 1])
                .filter(gap -> gap > 0);
    }
}
