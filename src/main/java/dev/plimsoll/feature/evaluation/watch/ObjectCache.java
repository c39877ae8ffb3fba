package dev.plimsoll.feature.evaluation.watch;

import com.google.common.base.Stopwatch;
import dev.plimsoll.feature.evaluation.EvaluationMemory;
import dev.plimsoll.feature.evaluation.policy.CachedObject;
import dev.plimsoll.feature.evaluation.policy.ObjectSelector;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.queue.EvaluationQueue;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.Watch;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The objects of one {@link WatchKey}, for the policies that select them. Its kind may come and go. */
public final class ObjectCache implements AutoCloseable {
    public record Reader(PolicyKey policy, ObjectSelector selector) {}

    private sealed interface State {}

    private record Discovering() implements State {}

    private record Absent() implements State {}

    private record Undiscoverable(String problem) implements State {}

    private record Evicted(Stopwatch since, Duration rest) implements State {}

    private record Watching(ResourceType type, Watch<CachedObject> watch) implements State {}

    private static final Duration FIRST_REST = Duration.ofSeconds(10);
    private static final Duration LAST_REST = Duration.ofMinutes(5);

    private final WatchKey key;
    private final EvaluationMemory<ObjectCache> memory;
    private final Executor evictions;
    private final EvaluationQueue queue;
    private final Runnable onStateChange;
    private final AtomicBoolean changed = new AtomicBoolean();
    private volatile State state = new Discovering();
    private volatile Set<Reader> readers = Set.of();
    private volatile boolean overBudget;
    private volatile boolean troubled;
    private volatile boolean closed;
    // Weak, so that objects that have left the watch, and the budget, do not stay here.
    private WeakReference<List<CachedObject>> sorted = new WeakReference<>(null);
    private Duration nextRest = FIRST_REST;

    ObjectCache(
            WatchKey key,
            EvaluationMemory<ObjectCache> memory,
            Executor evictions,
            EvaluationQueue queue,
            Runnable onStateChange) {
        this.key = key;
        this.memory = memory;
        this.evictions = evictions;
        this.queue = queue;
        this.onStateChange = onStateChange;
    }

    void serve(Set<Reader> next) {
        readers = next;
    }

    boolean synced() {
        return !overBudget
                && state instanceof Watching watching
                && watching.watch().state() == Watch.State.SYNCED;
    }

    /** Whether it has failed since it was last complete. */
    boolean troubled() {
        return troubled;
    }

    boolean overBudget() {
        return overBudget;
    }

    /** A kind that has gone is looked up afresh, as it may return under another plural or scope. */
    boolean needsDiscovery() {
        State now = state;
        if (now instanceof Evicted evicted) {
            return evicted.since().elapsed().compareTo(evicted.rest()) >= 0;
        }
        return !(now instanceof Watching watching) || watching.watch().state() == Watch.State.NOT_SERVED;
    }

    synchronized void found(ResourceType type, Supplier<Watch<CachedObject>> open) {
        if (closed || (state instanceof Watching watching && watching.type().equals(type))) {
            return;
        }
        stopWatching();
        overBudget = false;
        Watch<CachedObject> watch = open.get();
        state = new Watching(type, watch);
        watch.onStateChange(this::stateChanged).listen((before, after) -> objectChanged(watch, before, after));
        stateChanged();
    }

    void notServed() {
        enter(new Absent());
    }

    void undiscoverable(String problem) {
        enter(new Undiscoverable(problem));
    }

    private synchronized void enter(State next) {
        if (closed || next.equals(state)) {
            return;
        }
        stopWatching();
        state = next;
        overBudget = next instanceof Evicted;
        stateChanged();
    }

    /** The budget has taken its share away. From here on it gives no objects, as it takes no more in. */
    private void evict() {
        overBudget = true;
        troubled = true;
        evictions.execute(this::rest);
    }

    private synchronized void rest() {
        if (overBudget && state instanceof Watching) {
            enter(new Evicted(Stopwatch.createStarted(), nextRest));
            nextRest = Collections.min(List.of(nextRest.multipliedBy(2), LAST_REST));
        }
    }

    private void stateChanged() {
        State now = state;
        if (synced() || now instanceof Absent) {
            troubled = false;
        } else if (now instanceof Undiscoverable
                || (now instanceof Watching watching
                        && !watching.watch().problem().isEmpty())) {
            troubled = true;
        }
        readers.forEach(reader -> queue.request(reader.policy()));
        onStateChange.run();
    }

    private void objectChanged(
            Watch<CachedObject> source, @Nullable CachedObject before, @Nullable CachedObject after) {
        changed.set(true);

        // A watch that was closed may still finish its list, which must not count after its share was released.
        synchronized (memory) {
            if (!overBudget
                    && state instanceof Watching watching
                    && watching.watch().equals(source)) {
                memory.add(this, (after == null ? 0 : after.bytes()) - (before == null ? 0 : before.bytes()))
                        .forEach(ObjectCache::evict);
            }
        }
        if (!synced()) {
            return;
        }
        for (Reader reader : readers) {
            if ((before != null && reader.selector().considers(before))
                    || (after != null && reader.selector().considers(after))) {
                queue.objectChanged(reader.policy());
            }
        }
    }

    /** Only from a complete cache that is being kept up. {@code field} is the selector's, for errors. */
    synchronized List<CachedObject> objects(String field, Consumer<PolicyProblem> unserved) {
        List<CachedObject> objects = overBudget ? List.of() : current(field, unserved);
        if (overBudget) {
            throw new PolicyException(
                    field,
                    "the objects of " + key + " do not fit the " + memory
                            + " that all policies share (--evaluation-memory);"
                            + " narrow the selector by namespace, name or labels");
        }
        return objects;
    }

    private List<CachedObject> current(String field, Consumer<PolicyProblem> unserved) {
        State now = state;
        if (now instanceof Absent) {
            return none(field, unserved);
        }
        if (now instanceof Undiscoverable failed) {
            throw new PolicyException(
                    field,
                    "cannot tell whether " + key.apiVersion() + " " + key.kind() + " is served: " + failed.problem());
        }
        if (!(now instanceof Watching watching)) {
            throw new NotLoadedException();
        }
        Watch<CachedObject> watch = watching.watch();
        return switch (watch.state()) {
            case LOADING -> throw new NotLoadedException();
            case FORBIDDEN ->
                throw new PolicyException(field, watch.problem() + "; " + key.remedy(watching.type(), watch.problem()));
            case FAILING -> throw new PolicyException(field, "cannot list " + key + ": " + watch.problem());
            case NOT_SERVED -> none(field, unserved);
            case SYNCED -> sorted(watch);
        };
    }

    private List<CachedObject> none(String field, Consumer<PolicyProblem> unserved) {
        unserved.accept(PolicyProblem.of(
                field,
                "the kind " + key.kind() + " is not served in " + key.apiVersion()
                        + "; correct it (see kubectl api-resources), or install its CRD"));
        return List.of();
    }

    private List<CachedObject> sorted(Watch<CachedObject> watch) {
        List<CachedObject> objects = changed.getAndSet(false) ? null : sorted.get();
        if (objects == null) {
            objects = new ArrayList<>(watch.values());
            objects.sort(CachedObject.LIST_ORDER);
            sorted = new WeakReference<>(objects);
        }
        return objects;
    }

    public int size() {
        return state instanceof Watching watching ? watching.watch().values().size() : 0;
    }

    private void stopWatching() {
        if (state instanceof Watching watching) {
            watching.watch().close();
        }
        synchronized (memory) {
            state = new Discovering();
            memory.release(this);
        }
        changed.set(true);
    }

    @Override
    public synchronized void close() {
        closed = true;
        stopWatching();
    }
}
