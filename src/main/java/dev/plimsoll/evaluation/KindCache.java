package dev.plimsoll.evaluation;

import com.google.common.collect.Sets;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Watch;
import dev.plimsoll.evaluation.policy.Candidate;
import dev.plimsoll.evaluation.policy.PolicyException;
import dev.plimsoll.evaluation.policy.PolicyId;
import dev.plimsoll.evaluation.policy.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The objects of one {@link CacheKey}, for the policies that select them. Its kind may come and go. */
final class KindCache implements AutoCloseable {
    record Reader(PolicyId policy, Selector selector) {}

    private sealed interface State {}

    private record Discovering() implements State {}

    private record Absent() implements State {}

    private record Undiscoverable(String problem) implements State {}

    private record Watching(ResourceType type, Watch<Candidate> watch) implements State {}

    private final CacheKey key;
    private final EvaluationQueue queue;
    private final Runnable onStateChange;
    private final AtomicBoolean changed = new AtomicBoolean();
    private volatile State state = new Discovering();
    private volatile Set<Reader> readers = Set.of();
    private List<Candidate> sorted = List.of();
    private boolean closed;

    KindCache(CacheKey key, EvaluationQueue queue, Runnable onStateChange) {
        this.key = key;
        this.queue = queue;
        this.onStateChange = onStateChange;
    }

    /** Returns the readers that are new. */
    Set<Reader> serve(Set<Reader> next) {
        Set<Reader> added = Set.copyOf(Sets.difference(next, readers));
        readers = next;
        return added;
    }

    boolean synced() {
        return state instanceof Watching watching && watching.watch().state() == Watch.State.SYNCED;
    }

    /** A kind that has gone is looked up afresh, as it may return under another plural or scope. */
    boolean needsDiscovery() {
        return !(state instanceof Watching watching) || watching.watch().state() == Watch.State.NOT_SERVED;
    }

    void found(ResourceType type, Supplier<Watch<Candidate>> open) {
        if (state instanceof Watching watching && watching.type().equals(type)) {
            return;
        }
        Watch<Candidate> watch = open.get();
        watch.listen(this::objectChanged).onStateChange(this::stateChanged);
        enter(new Watching(type, watch));
    }

    void notServed() {
        enter(new Absent());
    }

    void undiscoverable(String problem) {
        enter(new Undiscoverable(problem));
    }

    private synchronized void enter(State next) {
        if (next.equals(state)) {
            return;
        }
        stopWatching();
        state = next;
        sorted = List.of();
        changed.set(true);
        if (closed) {
            stopWatching();
        } else {
            stateChanged();
        }
    }

    private void stateChanged() {
        readers.forEach(reader -> queue.request(reader.policy()));
        onStateChange.run();
    }

    private void objectChanged(@Nullable Candidate before, @Nullable Candidate after) {
        changed.set(true);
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
    synchronized List<Candidate> objects(String field) {
        State now = state;
        if (now instanceof Absent) {
            return List.of();
        }
        if (now instanceof Undiscoverable failed) {
            throw new PolicyException(
                    field,
                    "cannot tell whether " + key.apiVersion() + " " + key.kind() + " is served: " + failed.problem());
        }
        if (!(now instanceof Watching watching)) {
            throw new NotLoadedException();
        }
        Watch<Candidate> watch = watching.watch();
        return switch (watch.state()) {
            case LOADING -> throw new NotLoadedException();
            case FORBIDDEN ->
                throw new PolicyException(field, watch.problem() + "; " + key.remedy(watching.type(), watch.problem()));
            case FAILING -> throw new PolicyException(field, "cannot list " + key + ": " + watch.problem());
            case NOT_SERVED -> List.of();
            case SYNCED -> sorted(watch);
        };
    }

    private List<Candidate> sorted(Watch<Candidate> watch) {
        if (changed.getAndSet(false)) {
            sorted = new ArrayList<>(watch.values());
            sorted.sort(Candidate.LIST_ORDER);
        }
        return sorted;
    }

    int size() {
        return state instanceof Watching watching ? watching.watch().values().size() : 0;
    }

    private void stopWatching() {
        if (state instanceof Watching watching) {
            watching.watch().close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        stopWatching();
        state = new Discovering();
    }
}
