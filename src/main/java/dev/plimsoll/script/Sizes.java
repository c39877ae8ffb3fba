package dev.plimsoll.script;

/** Estimates of what values take on the heap. */
public final class Sizes {
    public static final int OBJECT_BYTES = 48;

    private Sizes() {}

    public static long arrayBytes(long slots) {
        return 16 + 4 * slots;
    }

    public static long stringBytes(long length) {
        return 40 + length;
    }
}
