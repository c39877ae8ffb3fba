package dev.plimsoll.feature.overcommit;

import dev.plimsoll.model.NodeInfo;
import java.time.Instant;

/**
 * Tells a node's real size from an inflated one. Who writes a value says nothing, as even the kubelet's writes can carry
 * the stored one; a value is real unless it is one that overcommit put there.
 */
final class Originals {
    private Originals() {}

    /** The real quantity of a stored node. */
    static String of(NodeInfo node, Field field) {
        long stored = field.storedAmount(node);
        long real = field.annotations().real(node.annotations(), stored);
        String original = field.recordedOriginal(node);
        return real == stored && (real <= 0 || real != field.resource().amount(original))
                ? field.stored(node)
                : field.resource().format(real, original);
    }

    /** The real quantity once a status write turns {@code before} into {@code incoming}. */
    static String after(NodeInfo before, NodeInfo incoming, Field field, Instant now) {
        long amount = field.storedAmount(incoming);
        // A whole stale object brings the target of its day along, however old it is.
        boolean staleCopy = amount == field.recordedTarget(incoming) && amount > field.recordedOriginalAmount(incoming);
        boolean inflated =
                amount == field.storedAmount(before) || staleCopy || wasAdvertised(before, field, amount, now);
        return amount <= 0 || inflated ? of(before, field) : field.stored(incoming);
    }

    /** Whether the stored allocatable is above the real one. */
    static boolean inflated(NodeInfo node) {
        return !node.advertised().fitsIn(node.real());
    }

    private static boolean wasAdvertised(NodeInfo node, Field field, long amount, Instant now) {
        // The kubelet's routine write carries the original, which is worth no search.
        return amount == field.recordedTarget(node)
                || (amount != field.recordedOriginalAmount(node) && FormerSizes.include(node, field, amount, now));
    }
}
