package dev.plimsoll.faults;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.Quantiles;
import java.util.List;
import java.util.Locale;

/**
 * Whether a series of samples has grown: the median of its last third against that of its middle third. The first third
 * is left to warm up, and a median overlooks the saw-tooth of garbage collection.
 */
record Growth(String what, double earlier, double later, double allowance) {
    static Growth of(String what, List<Double> samples, double share, double slack) {
        int third = samples.size() / 3;
        checkArgument(third >= 2, "%s samples are too few to judge", samples.size());
        int end = samples.size();
        double earlier = Quantiles.median().compute(samples.subList(end - 2 * third, end - third));
        double later = Quantiles.median().compute(samples.subList(end - third, end));
        return new Growth(what, earlier, later, earlier * share + slack);
    }

    boolean grew() {
        return later - earlier > allowance;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%s: %.1f, then %.1f (%.1f more allowed): %s",
                what,
                earlier,
                later,
                allowance,
                grew() ? "GREW" : "flat");
    }
}
