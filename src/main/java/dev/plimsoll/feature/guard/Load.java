package dev.plimsoll.feature.guard;

/** What a pod said when it was asked how busy it is. */
sealed interface Load {
    record Idle() implements Load {}

    /** The count may be infinite. */
    record Busy(double count) implements Load {}

    /** The cause never quotes the pod's reply, which the one who deletes may have no right to read. */
    record Unknown(String cause) implements Load {}

    static Load of(String metric, double count) {
        if (Double.isNaN(count) || count == Double.NEGATIVE_INFINITY) {
            return new Unknown(metric + " is " + count);
        }
        return count > 0 ? new Busy(count) : new Idle();
    }

    static Load absent(String metric) {
        return new Unknown("its reply has no metric " + metric);
    }
}
