package dev.plimsoll.decide.guard;

/** What a pod said when it was asked how busy it is. */
public sealed interface PodLoad {
    record Idle() implements PodLoad {}

    /** The count may be infinite. */
    record Busy(double count) implements PodLoad {}

    /** The cause never quotes the pod's reply, which the one who deletes may have no right to read. */
    record Unknown(String cause) implements PodLoad {}

    static PodLoad of(String metric, double count) {
        if (Double.isNaN(count) || count == Double.NEGATIVE_INFINITY) {
            return new Unknown(metric + " is " + count);
        }
        return count > 0 ? new Busy(count) : new Idle();
    }

    static PodLoad absent(String metric) {
        return new Unknown("its reply has no metric " + metric);
    }
}
