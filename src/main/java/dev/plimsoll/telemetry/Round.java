package dev.plimsoll.telemetry;

import com.google.common.base.Suppliers;
import dev.plimsoll.cluster.NodeInfo;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the refreshes that start together share. Each part is made when it is first asked for. */
final class Round {
    private final Supplier<NodeDirectory> directory;
    private final Supplier<List<NodeUsage>> fetchUsage;
    private @Nullable List<NodeUsage> usage;
    private @Nullable RuntimeException usageFailure;

    Round(Collection<NodeInfo> nodes, Supplier<List<NodeUsage>> fetchUsage) {
        directory = Suppliers.memoize(() -> new NodeDirectory(nodes));
        this.fetchUsage = fetchUsage;
    }

    NodeDirectory directory() {
        return directory.get();
    }

    /** Asks once, also if that fails: a source that hangs must not cost its timeout for each metric. */
    synchronized List<NodeUsage> usage() {
        if (usageFailure != null) {
            throw usageFailure;
        }
        if (usage == null) {
            try {
                usage = fetchUsage.get();
            } catch (RuntimeException e) {
                usageFailure = e;
                throw e;
            }
        }
        return usage;
    }
}
