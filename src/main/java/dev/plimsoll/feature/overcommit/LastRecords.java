package dev.plimsoll.feature.overcommit;

import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Each node's last whole record, in case someone takes it off an inflated node or puts an older one back, as {@code
 * kubectl replace} does. The webhook sees no such write, and the inflated size would pass for the real one.
 */
final class LastRecords {
    private final Map<String, NodeInfo> byName = new ConcurrentHashMap<>();

    void changed(@Nullable NodeInfo before, @Nullable NodeInfo after) {
        if (after != null && wipedFrom(after).isPresent()) {
            return;
        }
        if (after != null && SizeRecord.complete(after)) {
            byName.put(after.name(), after);
        } else if (before != null) {
            byName.remove(before.name());
        }
    }

    /** The annotations that the node has lost, if it still advertises a size that only they explain. */
    Optional<Map<String, String>> wipedFrom(NodeInfo node) {
        NodeInfo last = byName.get(node.name());
        if (last == null || !last.uid().equals(node.uid()) || last.annotations().equals(node.annotations())) {
            return Optional.empty();
        }
        boolean unexplained = SizeRecord.lost(last, node);
        return unexplained ? Optional.of(SizeRecord.annotations(last)) : Optional.empty();
    }
}
