package dev.plimsoll.decide.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Finds a name's place in a list from its bytes, so that a call with thousands of names makes no string. Immutable. */
final class NameTable {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final byte[] joined;
    private final int[] starts;
    private final int[] slots;

    NameTable(List<String> names) {
        joined = String.join("", names).getBytes(UTF_8);
        starts = new int[names.size() + 1];
        slots = new int[4 * Integer.highestOneBit(names.size() + 1)];
        Arrays.fill(slots, names.size());
        for (int i = 0; i < names.size(); i++) {
            starts[i + 1] = starts[i] + names.get(i).getBytes(UTF_8).length;
            slots[slotOf(joined, starts[i], starts[i + 1])] = i;
        }
    }

    /** The length of the list, if the name is not in it. */
    int indexOf(byte[] utf8, int from, int to) {
        return slots[slotOf(utf8, from, to)];
    }

    /** The name's slot, or the empty one that it would get. */
    private int slotOf(byte[] utf8, int from, int to) {
        int slot = hash(utf8, from, to) & (slots.length - 1);
        while (true) {
            int index = slots[slot];
            if (index == starts.length - 1 || Arrays.equals(joined, starts[index], starts[index + 1], utf8, from, to)) {
                return slot;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
    }

    private static int hash(byte[] utf8, int from, int to) {
        long hash = 0;
        int i = from;
        for (; i <= to - Long.BYTES; i += Long.BYTES) {
            hash = mix(hash, (long) WORDS.get(utf8, i));
        }
        long rest = 0;
        for (; i < to; i++) {
            rest = (rest << Byte.SIZE) + utf8[i];
        }
        return (int) mix(mix(hash, rest), 0);
    }

    private static long mix(long hash, long word) {
        long product = (hash ^ word) * GOLDEN_RATIO;
        return product ^ (product >>> 32);
    }
}
