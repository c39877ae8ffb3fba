package dev.plimsoll.overcommit;

import dev.plimsoll.cluster.NodeInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * Tells a node's real size from an inflated one. Who writes a value says nothing, as even the kubelet's writes can carry
 * the stored one; a value is real unless it is one that overcommit put there.
 */
final class Originals {
    private Originals() {}

    /** The real quantity of a stored node. */
    static String of(NodeInfo node, Field field, Instant now) {
        String original = field.recordedOriginal(node);
        long stored = field.storedAmount(node);
        if (field.resource().amount(original) <= 0) {
            return field.stored(node);
        }
        if (!Recorded.byPlimsoll(node)) {
            return leftByKatalyst(node, field, original);
        }
        return stored <= 0 || wasAdvertised(node, field, stored, now) ? original : field.stored(node);
    }

    /** The real quantity once a status write turns {@code before} into {@code incoming}. */
    static String after(NodeInfo before, NodeInfo incoming, Field field, Instant now) {
        long amount = field.storedAmount(incoming);
        // A whole stale object brings the target of its day along, however old it is.
        boolean staleCopy = amount == field.recordedTarget(incoming) && amount > field.recordedOriginalAmount(incoming);
        boolean inflated =
                amount == field.storedAmount(before) || staleCopy || wasAdvertised(before, field, amount, now);
        return amount <= 0 || inflated ? of(before, field, now) : field.stored(incoming);
    }

    /** Whether the stored allocatable is above the real one. */
    static boolean inflated(NodeInfo node, Instant now) {
        return Stream.of(Resource.values())
                .map(Field::allocatable)
                .anyMatch(field -> field.storedAmount(node) > field.resource().amount(of(node, field, now)));
    }

    private static boolean wasAdvertised(NodeInfo node, Field field, long amount, Instant now) {
        // The kubelet's routine write carries the original, which is worth no search.
        return amount == field.recordedTarget(node)
                || (amount != field.recordedOriginalAmount(node) && FormerSizes.include(node, field, amount, now));
    }

    /** When in doubt this gives the smaller size, which the kubelet's next write corrects. */
    private static String leftByKatalyst(NodeInfo node, Field field, String original) {
        Resource resource = field.resource();
        BigDecimal ratio = Recorded.ratio(node, resource);
        long recorded = resource.amount(original);
        long stored = field.storedAmount(node);
        long target = field.recordedTarget(node);
        boolean multiplies = ratio.compareTo(BigDecimal.ONE) > 0;
        if (multiplies && stored == recorded && stored == target) {
            // Its webhook records whatever it is shown, so after a write that omits the sizes, its own target.
            long undone = BigDecimal.valueOf(stored)
                    .divide(ratio, 0, RoundingMode.CEILING)
                    .longValue();
            return resource.format(undone, original);
        }
        return stored > recorded && (multiplies || stored == target) ? original : field.stored(node);
    }
}
