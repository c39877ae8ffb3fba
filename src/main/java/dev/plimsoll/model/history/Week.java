package dev.plimsoll.model.history;

import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The hourly peaks of one resource, in millicores or bytes. It is immutable. Hours are counted from the epoch. An amount
 * takes two bytes: it is exact up to 2,048, and above that is rounded up by at most 0.1 %.
 */
public final class Week {
    /** A week and the hour in progress, which so does not displace the peak that may be about to recur. */
    public static final int HOURS = 7 * 24 + 1;

    /** Stands for an hour of which nothing is known. */
    public static final long GAP = -1;

    public static final Week EMPTY = new Week(0, new char[HOURS]);

    private static final int DAY = 24;
    private static final int MANTISSA_BITS = 10;
    private static final int MANTISSA = 1 << MANTISSA_BITS;
    /** Far above any machine, and low enough that sums do not overflow. */
    private static final long LARGEST = 1L << 50;

    private final long lastHour;
    /** By age, the last hour first. 0 is a gap, and a larger code is a larger amount. */
    private final char[] codes;

    private Week(long lastHour, char[] codes) {
        this.lastHour = lastHour;
        this.codes = codes;
    }

    public static long hourOf(Instant time) {
        return Math.floorDiv(time.getEpochSecond(), 3600);
    }

    /** From amounts by age, that of {@code lastHour} first. A negative one is a gap. */
    public static Week of(long lastHour, long... byAge) {
        char[] codes = new char[HOURS];
        for (int age = 0; age < Math.min(HOURS, byAge.length); age++) {
            codes[age] = encode(byAge[age]);
        }
        return new Week(lastHour, codes);
    }

    public long lastHour() {
        return lastHour;
    }

    /** The hour's peak, or {@link #GAP}. */
    public long at(long hour) {
        return decode(code(hour));
    }

    /** With the amount seen in that hour. It is this very week if that raises no peak. */
    public Week with(long hour, long amount) {
        char code = encode(amount);
        if (code <= code(hour) || hour <= lastHour - HOURS) {
            return this;
        }
        long last = Math.max(hour, lastHour);
        char[] next = endingAt(last);
        next[(int) (last - hour)] = code;
        return new Week(last, next);
    }

    /** The higher peak of each hour. */
    public Week merge(Week other) {
        long last = Math.max(lastHour, other.lastHour);
        char[] next = endingAt(last);
        for (int age = 0; age < HOURS; age++) {
            next[age] = (char) Math.max(next[age], other.code(last - age));
        }
        return new Week(last, next);
    }

    /** The highest amount in the week up to that hour, or {@link #GAP}. */
    public long peak(long hour) {
        int highest = 0;
        for (int age = newest(hour), end = oldest(hour); age < end; age++) {
            highest = Math.max(highest, codes[age]);
        }
        return decode(highest);
    }

    /** How many hours of the week up to that one are no gaps. */
    public int hoursSeen(long hour) {
        int seen = 0;
        for (int age = newest(hour), end = oldest(hour); age < end; age++) {
            seen += codes[age] == 0 ? 0 : 1;
        }
        return seen;
    }

    /** Whether every hour of the day was seen at least once in that week, the hour in progress aside. */
    public boolean coversADay(long hour) {
        for (int ofDay = 1; ofDay <= DAY; ofDay++) {
            int age = ofDay;
            while (age < HOURS && code(hour - age) == 0) {
                age += DAY;
            }
            if (age >= HOURS) {
                return false;
            }
        }
        return true;
    }

    /** The amount that this share of the seen hours' peaks does not exceed, or {@link #GAP}. */
    public long quantile(long hour, double share) {
        int newest = newest(hour);
        int oldest = oldest(hour);
        int seen = hoursSeen(hour);
        // Gaps have the lowest code, and so come first.
        int rank = oldest - newest - seen + Math.max(1, (int) Math.ceil(share * seen));
        // Bisecting the codes needs no sorted copy, and counting by the sign bit no branch that would be mispredicted.
        int low = 0;
        int high = encode(peak(hour));
        while (low < high) {
            int middle = (low + high) >>> 1;
            int within = 0;
            for (int age = newest; age < oldest; age++) {
                within += (codes[age] - middle - 1) >>> 31;
            }
            if (within >= rank) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return decode(low);
    }

    /**
     * Adds {@code times} each hour's peak to {@code byAge}, which begins with {@code hour}. A gap counts as the same time
     * on the latest day that was seen, and if there is none, as the larger of the week's peak and {@code unseen}.
     */
    void addTo(long[] byAge, long hour, long unseen, int times) {
        for (int ofDay = 0; ofDay < DAY; ofDay++) {
            long standIn = GAP;
            for (int age = ofDay; age < HOURS; age += DAY) {
                long amount = at(hour - age);
                if (amount == GAP && standIn == GAP) {
                    standIn = standIn(hour, ofDay, unseen);
                }
                byAge[age] += times * (amount == GAP ? standIn : amount);
            }
        }
    }

    private long standIn(long hour, int ofDay, long unseen) {
        // The hour in progress may not have had its peak yet.
        for (int age = ofDay == 0 ? DAY : ofDay; age < HOURS; age += DAY) {
            if (code(hour - age) != 0) {
                return at(hour - age);
            }
        }
        return Math.max(peak(hour), Math.min(unseen, LARGEST));
    }

    private int newest(long hour) {
        return (int) Math.min(HOURS, Math.max(0, lastHour - hour));
    }

    private int oldest(long hour) {
        return (int) Math.max(0, Math.min(HOURS, lastHour - hour + HOURS));
    }

    private char code(long hour) {
        long age = lastHour - hour;
        return age < 0 || age >= HOURS ? 0 : codes[(int) age];
    }

    private char[] endingAt(long hour) {
        char[] moved = new char[HOURS];
        int by = (int) Math.min(HOURS, hour - lastHour);
        System.arraycopy(codes, 0, moved, by, HOURS - by);
        return moved;
    }

    private static char encode(long amount) {
        if (amount < 0) {
            return 0;
        }
        long bounded = Math.min(amount, LARGEST);
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(bounded) - MANTISSA_BITS - 1);
        return (char) (1 + ((long) shift << MANTISSA_BITS) + ((bounded + (1L << shift) - 1) >> shift));
    }

    private static long decode(int code) {
        int value = code - 1;
        return value < MANTISSA
                ? value
                : (long) (MANTISSA + (value & (MANTISSA - 1))) << ((value >> MANTISSA_BITS) - 1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Week week && lastHour == week.lastHour && Arrays.equals(codes, week.codes);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(lastHour) * 31 + Arrays.hashCode(codes);
    }

    @Override
    public String toString() {
        return hoursSeen(lastHour) + " hours up to hour " + lastHour + ", with a peak of " + peak(lastHour);
    }
}
