package dev.plimsoll.feature.placement.extender;

import java.util.Arrays;

/** Where some values lie in a body, with no object for each. */
final class Spans {
    private int[] bounds = new int[256];
    private int size;

    void add(int from, int to) {
        if (2 * size == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        bounds[2 * size] = from;
        bounds[2 * size + 1] = to;
        size++;
    }

    int size() {
        return size;
    }

    int from(int index) {
        return bounds[2 * index];
    }

    /** Exclusive. */
    int to(int index) {
        return bounds[2 * index + 1];
    }
}
