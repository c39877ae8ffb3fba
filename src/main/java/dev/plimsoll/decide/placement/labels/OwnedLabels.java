package dev.plimsoll.decide.placement.labels;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.model.NodeInfo;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The node annotation that lists the labels Plimsoll set, so that it can take them back when their policy is long gone.
 */
public final class OwnedLabels {
    public static final String ANNOTATION = "plimsoll.dev/labels";

    private OwnedLabels() {}

    /**
     * A label whose value someone has changed since is theirs now. One that no strategy may set is never Plimsoll's: a
     * kubelet may annotate its node, and must not shed a {@code node-restriction.kubernetes.io} label that way.
     */
    public static SortedMap<String, String> of(NodeInfo node) {
        SortedMap<String, String> owned = new TreeMap<>();
        for (String pair :
                Splitter.on(',').omitEmptyStrings().split(node.annotations().getOrDefault(ANNOTATION, ""))) {
            int equals = pair.indexOf('=');
            if (equals > 0 && pair.substring(equals + 1).equals(node.labels().get(pair.substring(0, equals)))) {
                owned.put(pair.substring(0, equals), pair.substring(equals + 1));
            }
        }
        owned.entrySet().removeIf(label -> !new NodeMark(label.getKey(), label.getValue()).legal());
        return owned;
    }

    public static boolean areRecorded(NodeInfo node, SortedMap<String, String> labels) {
        return Objects.equals(format(labels), node.annotations().get(ANNOTATION));
    }

    /** Null for none, which in a merge patch removes the annotation. */
    public static @Nullable String format(SortedMap<String, String> labels) {
        return labels.isEmpty()
                ? null
                : Joiner.on(',').withKeyValueSeparator('=').join(labels);
    }
}
