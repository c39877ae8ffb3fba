package dev.plimsoll.cluster;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lets an informer fill a {@link Watch} directly. Each object is reduced as it arrives and never rebuilt, and no
 * handler queue holds whole ones.
 */
final class CompactStore<T extends HasMetadata> implements ItemStore<T> {
    private final Set<String> keys;
    private final BiConsumer<String, @Nullable T> sink;
    private final Supplier<T> blank;
    private final AtomicBoolean mayHoldDeleted;

    CompactStore(Set<String> keys, BiConsumer<String, @Nullable T> sink, Supplier<T> blank) {
        this.keys = keys;
        this.sink = sink;
        this.blank = blank;
        this.mayHoldDeleted = new AtomicBoolean(!keys.isEmpty());
    }

    @Override
    public String getKey(T object) {
        return Cache.metaNamespaceKeyFunc(object);
    }

    @Override
    public @Nullable T put(String key, T object) {
        sink.accept(key, object);
        return null;
    }

    @Override
    public @Nullable T remove(String key) {
        sink.accept(key, null);
        return null;
    }

    @Override
    public Stream<String> keySet() {
        return keys.stream();
    }

    /** The informer calls this after each list, to find what was deleted meanwhile; names are enough for that. */
    @Override
    public Stream<T> values() {
        return mayHoldDeleted.getAndSet(true) ? keySet().map(this::stub) : Stream.empty();
    }

    @Override
    public int size() {
        return keys.size();
    }

    @Override
    public @Nullable T get(String key) {
        return keys.contains(key) ? stub(key) : null;
    }

    @Override
    public boolean isFullState() {
        return false;
    }

    private T stub(String key) {
        ObjectMeta metadata = new ObjectMeta();
        metadata.setName(key);
        T stub = blank.get();
        stub.setMetadata(metadata);
        return stub;
    }
}
