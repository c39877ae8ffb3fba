package dev.plimsoll.runtime.watch;

import dev.plimsoll.model.SharedMap;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A live cache of one kind, as compact records keyed by {@code namespace/name} or name. Reads need no I/O. */
public final class Watch<R> implements AutoCloseable {
    public enum State {
        /** The first list has not ended. */
        LOADING,
        SYNCED,
        /** The API server answers 404 for the kind, so there are no objects. It is asked again every few seconds. */
        NOT_SERVED,
        /** Listing is forbidden. The cache keeps what it had. */
        FORBIDDEN,
        /** Listing fails for another reason. The cache keeps what it had. */
        FAILING
    }

    /** Called on the watch's thread, so it must be quick. A null side is a creation or a deletion. */
    @FunctionalInterface
    public interface Listener<R> {
        void changed(@Nullable R before, @Nullable R after);
    }

    private final Runnable firstList;
    private final AtomicBoolean started = new AtomicBoolean();
    private final List<Listener<R>> listeners = new CopyOnWriteArrayList<>();
    private final List<Runnable> stateListeners = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile SharedMap<R> records = SharedMap.empty();
    private volatile State state = State.LOADING;
    private volatile String problem = "";
    private volatile boolean loaded;

    Watch(Runnable firstList) {
        this.firstList = firstList;
    }

    /** Until then it is LOADING and empty. A second call does nothing. */
    public Watch<R> start() {
        if (!started.getAndSet(true)) {
            firstList.run();
        }
        return this;
    }

    /** The records as they are now; later changes do not show in it. */
    public SharedMap<R> records() {
        return records;
    }

    public Collection<R> values() {
        return records.values();
    }

    public Optional<R> get(String key) {
        return Optional.ofNullable(records.get(key));
    }

    public State state() {
        return state;
    }

    /** Why the state is FORBIDDEN or FAILING; else empty. */
    public String problem() {
        return problem;
    }

    /** Whether the cache has ever been complete. Enough to answer a caller while the API server is away. */
    public boolean loaded() {
        return loaded;
    }

    /** Whether the cache is complete and being kept up. Required before acting on what is absent from it. */
    public boolean current() {
        State now = state;
        return now == State.SYNCED || now == State.NOT_SERVED;
    }

    /** The listener is first told of every record already here. */
    public synchronized Watch<R> listen(Listener<R> listener) {
        records.values().forEach(known -> listener.changed(null, known));
        listeners.add(listener);
        return this;
    }

    /** Runs after any change of a record or of the state. */
    public Watch<R> onChange(Runnable action) {
        return onStateChange(action).listen((before, after) -> action.run());
    }

    public Watch<R> onStateChange(Runnable action) {
        stateListeners.add(action);
        return this;
    }

    @Override
    public void close() {
        closed.complete(null);
    }

    CompletableFuture<Void> closed() {
        return closed;
    }

    synchronized void set(String key, @Nullable R after) {
        R before = records.get(key);
        if (!Objects.equals(before, after)) {
            records = records.with(key, after);
            listeners.forEach(listener -> listener.changed(before, after));
        }
    }

    /** Returns whether that is news. */
    boolean enter(State next, String why) {
        if (next == State.NOT_SERVED) {
            records.keySet().forEach(key -> set(key, null));
        }
        boolean news = state != next;
        problem = why;
        if (next == State.SYNCED || next == State.NOT_SERVED) {
            loaded = true;
        }
        state = next;
        if (news) {
            stateListeners.forEach(Runnable::run);
        }
        return news;
    }
}
