package dev.plimsoll.script.lua.library;

import dev.plimsoll.script.Sizes;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.LiveMemory;
import dev.plimsoll.script.lua.vm.LuaError;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.TextBuffer;
import dev.plimsoll.script.lua.vm.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** {@code table}. */
final class TableLibrary {
    /** Up to here Go sorts by insertion, so ties and careless comparisons such as {@code >=} end in the same order. */
    private static final int LONGEST_INSERTION_SORT = 12;

    static final Library MEMBERS = new Library()
            .one("getn", a -> a.table(1).length())
            .one("maxn", a -> a.table(1).length())
            .one("remove", a -> a.table(1).remove(a.integer(2, 0)))
            .many("insert", TableLibrary::insert)
            .one("concat", TableLibrary::concat)
            .many("sort", TableLibrary::sort);

    private TableLibrary() {}

    private static Object[] insert(Arguments a) {
        Table table = a.table(1);
        if (a.count() == 1) {
            throw new LuaError("wrong number of arguments");
        }
        Object value = a.get(Math.min(3, a.count()));
        a.budget.allocate(LiveMemory.storedBytes(value));
        table.insert(a.count() == 2 ? table.length() + 1 : a.integer(2), value);
        return Values.NONE;
    }

    private static String concat(Arguments a) {
        Table table = a.table(1);
        String separator = a.string(2, "");
        int last = Math.min(a.integer(4, table.length()), table.length());
        TextBuffer joined = new TextBuffer(a.budget);
        for (int i = Math.max(1, a.integer(3, 1)); i <= last; i++) {
            Object item = table.at(i);
            if (!Values.isText(item)) {
                throw new LuaError("invalid value (" + Values.type(item) + ") at index " + i + " in table for concat");
            }
            joined.add(Values.text(item)).add(i < last ? separator : "");
        }
        return joined.text();
    }

    private static Object[] sort(Arguments a) {
        Table table = a.table(1);
        Object order = a.get(2) == null ? null : a.function(2);
        a.budget.reserve(2 * Sizes.arrayBytes(table.length()));
        Object[] items =
                IntStream.rangeClosed(1, table.length()).mapToObj(table::at).toArray();
        mergeSort(items, 0, items.length, (x, y) -> {
            a.budget.step();
            return order == null ? a.machine.operators.less(x, y) : Values.truthy(a.machine.callForOne(order, x, y));
        });
        for (int i = 0; i < items.length; i++) {
            table.set(i + 1.0, items[i]);
        }
        return Values.NONE;
    }

    /** Java's own sort throws when a comparison is inconsistent, which gopher-lua puts up with. */
    private static void mergeSort(Object[] items, int from, int to, BiPredicate<Object, Object> less) {
        if (to - from <= LONGEST_INSERTION_SORT) {
            List<Object> list = Arrays.asList(items);
            for (int i = from + 1; i < to; i++) {
                for (int j = i; j > from && less.test(items[j], items[j - 1]); j--) {
                    Collections.swap(list, j, j - 1);
                }
            }
            return;
        }
        int middle = (from + to) >>> 1;
        mergeSort(items, from, middle, less);
        mergeSort(items, middle, to, less);
        Object[] left = Arrays.copyOfRange(items, from, middle);
        int taken = 0;
        int right = middle;
        for (int i = from; taken < left.length; i++) {
            items[i] = right < to && less.test(items[right], left[taken]) ? items[right++] : left[taken++];
        }
    }
}
