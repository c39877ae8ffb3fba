package dev.plimsoll.telemetry;

import com.google.common.base.Suppliers;
import dev.plimsoll.model.NodeInfo;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the refreshes that start together share. Each part is made when it is first asked for. */
final class Round {
    private final Supplier<NodeDirectory> directory;
    private final Once<List<NodeUsage>> usage;
    private final Once<List<String>> customMetricsVersions;

    Round(Collection<NodeInfo> nodes, Supplier<List<NodeUsage>> usage, Supplier<List<String>> customMetricsVersions) {
        directory = Suppliers.memoize(() -> new NodeDirectory(nodes));
        this.usage = new Once<>(usage);
        this.customMetricsVersions = new Once<>(customMetricsVersions);
    }

    NodeDirectory directory() {
        return directory.get();
    }

    List<NodeUsage> usage() {
        return usage.get();
    }

    List<String> customMetricsVersions() {
        return customMetricsVersions.get();
    }

    /** Asks once, also if that fails: a source that hangs must not cost its timeout for each metric. */
    private static final class Once<T> {
        private final Supplier<T> ask;
        private @Nullable T answer;
        private @Nullable RuntimeException failure;

        Once(Supplier<T> ask) {
            this.ask = ask;
        }

        synchronized T get() {
            if (failure != null) {
                throw failure;
            }
            if (answer == null) {
                try {
                    answer = ask.get();
                } catch (RuntimeException e) {
                    failure = e;
                    throw e;
                }
            }
            return answer;
        }
    }
}
