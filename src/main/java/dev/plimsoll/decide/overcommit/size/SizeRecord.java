package dev.plimsoll.decide.overcommit.size;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Quantities;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The label and annotations in which Plimsoll, or Katalyst before it, records a node's real size and its ratios. */
public final class SizeRecord {
    /** The label that puts a node in a pool. */
    public static final String POOL = SizeField.KATALYST + "overcommit_node_pool";

    /** Selects nodes for the webhook. The pool label cannot: a node that has left its pool may still be inflated. */
    public static final String MANAGED = SizeField.OWN + "overcommitted";

    public static final String GUARANTEED_CPUS = SizeField.OWN + "guaranteed-cpus";
    public static final String INFLATE_CAPACITY = SizeField.OWN + "inflate-capacity";

    /** Every annotation of the record. */
    public static final Set<String> KEYS = Stream.of(
                    Stream.of(GUARANTEED_CPUS, INFLATE_CAPACITY, SizeField.FORMER_SIZES),
                    SizeField.ALL.stream()
                            .flatMap(field -> Stream.of(
                                    field.realKey(), field.originalKey(), field.targetKey(), field.reportedKey())),
                    Stream.of(RatioAnnotations.CPU, RatioAnnotations.MEMORY)
                            .flatMap(keys -> Stream.of(
                                    keys.inForce(), keys.configured(), keys.realtime(), keys.dynamic(), keys.reason())))
            .flatMap(keys -> keys)
            .collect(Collectors.toUnmodifiableSet());

    private SizeRecord() {}

    /** Empty for a node that is in none. */
    public static String poolOf(NodeInfo node) {
        return node.labels().getOrDefault(POOL, "");
    }

    public static boolean byPlimsoll(NodeInfo node) {
        return node.annotations().containsKey(RatioAnnotations.CPU.inForce());
    }

    /** Whether the stored allocatable is above the real one. */
    public static boolean inflated(NodeInfo node) {
        return !node.advertised().fitsIn(node.real());
    }

    /** The ratio in force; 1 on a node that nobody has inflated. */
    public static BigDecimal ratio(NodeInfo node, ResourceName resource) {
        return RatioAnnotations.of(resource).ratio(node.annotations());
    }

    public static long guaranteedMillis(NodeInfo node) {
        return Math.max(0, Quantities.millis(node.annotations().get(GUARANTEED_CPUS)));
    }

    public static boolean inflatesCapacity(NodeInfo node) {
        return !"false".equals(node.annotations().get(INFLATE_CAPACITY));
    }

    /** The most that the scheduler may have filled. The status alone shows less while the webhook is down. */
    public static long lastAdvertised(NodeInfo node, ResourceName resource) {
        SizeField field = SizeField.allocatable(resource);
        return Math.max(field.recordedTarget(node), field.storedAmount(node));
    }

    /** A copy of the node's record. */
    public static Map<String, String> annotations(NodeInfo node) {
        return new HashMap<>(Maps.filterKeys(node.annotations(), KEYS::contains));
    }

    public static boolean complete(NodeInfo node) {
        return byPlimsoll(node)
                && Iterables.all(
                        SizeField.ALL, field -> field.recordedReal(node) > 0 && field.recordedTarget(node) > 0);
    }

    /**
     * Whether the node still advertises a size that only the record on {@code earlier} explains. Someone has then taken the
     * record off or put an older one back, as {@code kubectl replace} does, and the inflated size would pass for the real one.
     */
    public static boolean lost(NodeInfo earlier, NodeInfo node) {
        return !earlier.annotations().equals(node.annotations())
                && Iterables.any(SizeField.ALL, field -> {
                    long stored = field.storedAmount(node);
                    return stored == field.recordedTarget(earlier)
                            && stored > field.recordedReal(earlier)
                            && (!complete(node) || stored != field.recordedTarget(node));
                });
    }
}
