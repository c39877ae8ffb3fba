package dev.plimsoll.model;

import com.google.common.collect.Iterators;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map whose changed copy shares all but a few small arrays with it, so that a snapshot of 50,000 pods costs
 * nothing to take. It is a hash trie with the JDK's compact maps as leaves, and needs less memory than a HashMap.
 */
public final class SharedMap<V> extends AbstractMap<String, V> {
    private static final int BITS = 4;
    private static final int WIDTH = 1 << BITS;
    private static final int LARGEST_LEAF = 32;

    // One of these two is empty.
    private final Map<String, V> leaf;
    private final List<SharedMap<V>> children;
    private final int size;

    private SharedMap(Map<String, V> leaf, List<SharedMap<V>> children, int size) {
        this.leaf = leaf;
        this.children = children;
        this.size = size;
    }

    public static <V> SharedMap<V> empty() {
        return new SharedMap<>(Map.of(), List.of(), 0);
    }

    /** A copy in which the key has this value, or for null has none. */
    public SharedMap<V> with(String key, @Nullable V value) {
        return with(key, value, 0);
    }

    private SharedMap<V> with(String key, @Nullable V value, int shift) {
        if (!children.isEmpty()) {
            int slot = slot(key, shift);
            List<SharedMap<V>> next = new ArrayList<>(children);
            SharedMap<V> before = next.set(slot, children.get(slot).with(key, value, shift + BITS));
            return new SharedMap<>(Map.of(), next, size - before.size + next.get(slot).size);
        }
        Map<String, V> entries = new HashMap<>(leaf);
        entries.compute(key, (same, before) -> value);
        // Keys whose whole hash is equal stay in one leaf, however many they are.
        if (entries.size() <= LARGEST_LEAF || shift >= Integer.SIZE) {
            return new SharedMap<>(Map.copyOf(entries), List.of(), entries.size());
        }
        SharedMap<V> branch = new SharedMap<>(Map.of(), Collections.nCopies(WIDTH, empty()), 0);
        for (Entry<String, V> entry : entries.entrySet()) {
            branch = branch.with(entry.getKey(), entry.getValue(), shift);
        }
        return branch;
    }

    /**
     * Tells of each key whose value is not the very one that it had in {@code earlier}. A null side is an addition or a
     * removal. What the two maps share is not looked at.
     */
    @SuppressWarnings("ReferenceEquality")
    public void forEachChangeSince(SharedMap<V> earlier, BiConsumer<@Nullable V, @Nullable V> change) {
        if (this == earlier) {
            return;
        }
        if (!children.isEmpty() && !earlier.children.isEmpty()) {
            for (int slot = 0; slot < WIDTH; slot++) {
                children.get(slot).forEachChangeSince(earlier.children.get(slot), change);
            }
            return;
        }
        Map<String, V> left = new HashMap<>(earlier);
        forEach((key, value) -> {
            V before = left.remove(key);
            if (before != value) {
                change.accept(before, value);
            }
        });
        left.values().forEach(gone -> change.accept(gone, null));
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super V> action) {
        leaf.forEach(action);
        children.forEach(child -> child.forEach(action));
    }

    /** Names that differ in their last letter have close hashes, which the multiplication spreads. */
    private static int slot(String key, int shift) {
        return ((key.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS - shift)) & (WIDTH - 1);
    }

    @Override
    public @Nullable V get(@Nullable Object key) {
        if (!(key instanceof String text)) {
            return null;
        }
        SharedMap<V> at = this;
        for (int shift = 0; !at.children.isEmpty(); shift += BITS) {
            at = at.children.get(slot(text, shift));
        }
        return at.leaf.get(text);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
        return get(key) != null;
    }

    @Override
    public Set<Entry<String, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<String, V>> iterator() {
                return entries();
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    private Iterator<Entry<String, V>> entries() {
        return children.isEmpty()
                ? leaf.entrySet().iterator()
                : Iterators.concat(Iterators.transform(children.iterator(), SharedMap::entries));
    }
}
