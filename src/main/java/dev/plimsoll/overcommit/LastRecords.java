package dev.plimsoll.overcommit;

import dev.plimsoll.cluster.NodeInfo;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Each node's last whole record, in case someone takes it off while the node is inflated, as {@code kubectl replace} does.
 * The webhook sees no such write, and the inflated size would pass for the real one until the kubelet next reported.
 */
final class LastRecords {
    private final Map<String, NodeInfo> byName = new ConcurrentHashMap<>();

    void changed(@Nullable NodeInfo before, @Nullable NodeInfo after) {
        if (after != null && whole(after)) {
            byName.put(after.name(), after);
        } else if (before != null && (after == null || wipedFrom(after).isEmpty())) {
            byName.remove(before.name());
        }
    }

    /** The annotations that the node has lost, if it still advertises a size that only they explain. */
    Optional<Map<String, String>> wipedFrom(NodeInfo node) {
        return Optional.ofNullable(byName.get(node.name()))
                .filter(last -> last.uid().equals(node.uid()) && !whole(node))
                .filter(last -> Field.ALL.stream()
                        .anyMatch(field -> field.storedAmount(node) == field.recordedTarget(last)
                                && field.storedAmount(node)
                                        > field.resource()
                                                .amount(last.annotations().get(field.originalKey()))))
                .map(Recorded::annotations);
    }

    private static boolean whole(NodeInfo node) {
        return Recorded.byPlimsoll(node)
                && Field.ALL.stream()
                        .allMatch(field -> node.annotations().containsKey(field.originalKey())
                                && node.annotations().containsKey(field.targetKey()));
    }
}
