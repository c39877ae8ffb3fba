package dev.plimsoll.decide.overcommit.load;

import java.util.Arrays;

/** The highest value in each recent slot of time, as an immutable value, and the peak that they lead one to expect. */
final class Peaks {
    static final int SLOTS_PER_WINDOW = 12;
    static final Peaks NONE = new Peaks(new float[0], 0);

    /** One window holds too few slots to tell how far the load swings. */
    private static final int SLOTS = 4 * SLOTS_PER_WINDOW;
    /** A larger jump is a change of load, which the window's highest value covers, and says little of the usual swing. */
    private static final double LARGEST_SWING = 0.25;

    /** By age, with NaN for a slot that had no value. */
    private final float[] values;

    private final long newest;

    private Peaks(float[] values, long newest) {
        this.values = values;
        this.newest = newest;
    }

    /** The slot is never older than the one before. */
    Peaks with(long slot, double value) {
        int passed = (int) Math.min(slot - newest, SLOTS);
        if (passed == 0 && values.length > 0 && value <= values[0]) {
            return this;
        }
        float[] next = new float[SLOTS];
        Arrays.fill(next, Float.NaN);
        System.arraycopy(values, 0, next, passed, Math.min(values.length, SLOTS - passed));
        next[0] = (float) value;
        return new Peaks(next, slot);
    }

    /** The window's highest value or, if that is more, the present level plus so many of its usual upward swings. */
    double estimate(double deviations) {
        double highest = 0;
        double level = Double.NaN;
        double squares = 0;
        int swings = 0;
        for (int age = values.length - 1; age >= 0; age--) {
            double value = values[age];
            if (Double.isNaN(value)) {
                continue;
            }
            if (age < SLOTS_PER_WINDOW) {
                highest = Math.max(highest, value);
            }
            if (Double.isNaN(level)) {
                level = value;
                continue;
            }
            double up = value > level ? Math.min(value / level - 1, LARGEST_SWING) : 0;
            squares += up * up;
            swings++;
            level = (level + value) / 2;
        }
        // Only half of all swings go up, so doubling gives the standard deviation where the load swings evenly.
        // The first few swings count for little, or chance would lower a ratio after every restart.
        double deviation = Math.sqrt(2 * squares / Math.max(swings, SLOTS_PER_WINDOW));
        return Math.max(highest, Math.max(level, values[0]) * (1 + deviations * deviation));
    }

    /** The share of the window's slots that have no value. */
    double unseen() {
        int seen = 0;
        for (int age = 0; age < Math.min(values.length, SLOTS_PER_WINDOW); age++) {
            seen += Float.isNaN(values[age]) ? 0 : 1;
        }
        return 1 - (double) seen / SLOTS_PER_WINDOW;
    }
}
