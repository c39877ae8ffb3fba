package dev.plimsoll.telemetry;

import com.google.common.base.Suppliers;
import dev.plimsoll.model.NodeInfo;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What the refreshes that start together share. Each part is made when it is first asked for. */
public final class RefreshRound {
    private final Supplier<NodeDirectory> directory;
    private final Map<Class<?>, Supplier<Supplier<?>>> answers = new ConcurrentHashMap<>();

    RefreshRound(Collection<NodeInfo> nodes) {
        directory = Suppliers.memoize(() -> new NodeDirectory(nodes));
    }

    NodeDirectory directory() {
        return directory.get();
    }

    /** Asks once for each type, also if that fails: a source that hangs must not cost its timeout for each metric. */
    public <T> T once(Class<T> type, Supplier<T> ask) {
        return type.cast(answers.computeIfAbsent(type, absent -> Suppliers.memoize(() -> outcome(ask)))
                .get()
                .get());
    }

    private static Supplier<?> outcome(Supplier<?> ask) {
        try {
            return Suppliers.ofInstance(ask.get());
        } catch (RuntimeException e) {
            return () -> {
                throw e;
            };
        }
    }
}
