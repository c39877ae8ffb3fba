package dev.plimsoll.decide.packing;

import dev.plimsoll.model.ResourceName;
import java.time.Duration;
import java.util.List;

/** A way in which a node can be too busy, with its thresholds as shares of the node's real size. */
public enum Pressure {
    /** Memory comes first and waits for nothing: the kubelet would not. It varies less than CPU, so needs less room. */
    MEMORY_NOW(ResourceName.MEMORY, 0.92, 0.95, Duration.ZERO, "memory use"),
    /** The wait lets a start-up spike pass. */
    CPU_NOW(ResourceName.CPU, 0.85, 0.95, Duration.ofMinutes(2), "CPU use"),
    /** It adds up hourly peaks that need not coincide, so its thresholds are higher. */
    CPU_AHEAD(ResourceName.CPU, 0.95, 1.05, Duration.ZERO, "CPU use expected within the hour");

    static final List<Pressure> ALL = List.of(values());

    /** A node reopens this far below where it closed, so that its taint does not flap. */
    private static final double REOPEN_MARGIN = 0.03;

    private final ResourceName resource;
    private final double closeAt;
    private final double relieveAt;
    private final Duration wait;
    private final String text;

    Pressure(ResourceName resource, double closeAt, double relieveAt, Duration wait, String text) {
        this.resource = resource;
        this.closeAt = closeAt;
        this.relieveAt = relieveAt;
        this.wait = wait;
        this.text = text;
    }

    ResourceName resource() {
        return resource;
    }

    /** Above it a node takes no more pods. */
    double closeAt(boolean closed) {
        return closed ? closeAt - REOPEN_MARGIN : closeAt;
    }

    /** Above it a node loses pods. */
    public double relieveAt() {
        return relieveAt;
    }

    /** Where relief stops: halfway between the thresholds, since a node left just below the upper would soon be back. */
    double curedAt() {
        return (closeAt + relieveAt) / 2;
    }

    Duration waitBeforeRelief() {
        return wait;
    }

    @Override
    public String toString() {
        return text;
    }
}
