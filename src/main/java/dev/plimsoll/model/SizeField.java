package dev.plimsoll.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;

/**
 * One of the four quantities in a node's status that overcommit rewrites, the annotations in which Plimsoll, or Katalyst
 * before it, records it, and the one rule that tells the real amount from an inflated one.
 */
public enum SizeField {
    CPU_CAPACITY("capacity", ResourceName.CPU),
    CPU_ALLOCATABLE("allocatable", ResourceName.CPU),
    MEMORY_CAPACITY("capacity", ResourceName.MEMORY),
    MEMORY_ALLOCATABLE("allocatable", ResourceName.MEMORY);

    public static final List<SizeField> ALL = List.of(values());
    public static final String KATALYST = "katalyst.kubewharf.io/";
    public static final String OWN = "plimsoll.dev/";

    /** Entries of the form {@code allocatable_cpu=16000@<epoch second>}, joined by commas. */
    public static final String FORMER_SIZES = OWN + "former-sizes";

    private final String section;
    private final ResourceName resource;
    private final String id;
    private final String realKey;
    private final String originalKey;
    private final String targetKey;
    private final String reportedKey;

    SizeField(String section, ResourceName resource) {
        this.section = section;
        this.resource = resource;
        id = section + "_" + resource;
        realKey = OWN + "real-" + section + "-" + resource;
        originalKey = KATALYST + "original_" + id;
        targetKey = KATALYST + "overcommit_" + id;
        reportedKey = OWN + "reported-" + section + "-" + resource;
    }

    public static SizeField capacity(ResourceName resource) {
        return resource == ResourceName.CPU ? CPU_CAPACITY : MEMORY_CAPACITY;
    }

    public static SizeField allocatable(ResourceName resource) {
        return resource == ResourceName.CPU ? CPU_ALLOCATABLE : MEMORY_ALLOCATABLE;
    }

    public String section() {
        return section;
    }

    public ResourceName resource() {
        return resource;
    }

    public String id() {
        return id;
    }

    /**
     * Plimsoll's own copy of the original. While Katalyst's webhook is still registered, it overwrites {@link
     * #originalKey} with the inflated size in each of Plimsoll's writes.
     */
    public String realKey() {
        return realKey;
    }

    public String originalKey() {
        return originalKey;
    }

    public String targetKey() {
        return targetKey;
    }

    /** Where the mutating policy notes a size that it has replaced, if that is not the recorded real one. */
    public String reportedKey() {
        return reportedKey;
    }

    /** The quantity in the node's status, or empty. */
    public String stored(NodeInfo node) {
        return (this == capacity(resource) ? node.capacity() : node.allocatable())
                .getOrDefault(resource.toString(), "");
    }

    public long storedAmount(NodeInfo node) {
        return resource.amount(stored(node));
    }

    /** What the node's annotations say that it really has, or 0. */
    public long recordedReal(NodeInfo node) {
        return resource.amount(recordedReal(node.annotations()));
    }

    private String recordedReal(Map<String, String> annotations) {
        return annotations.getOrDefault(realKey, annotations.getOrDefault(originalKey, ""));
    }

    /** What the node's annotations say that it should advertise, or 0. */
    public long recordedTarget(NodeInfo node) {
        return resource.amount(node.annotations().get(targetKey));
    }

    public void set(ObjectNode node, String quantity) {
        node.withObjectProperty("status").withObjectProperty(section).put(resource.toString(), quantity);
    }

    /** The node's real quantity, spelt as its kubelet spells it. */
    public String real(NodeInfo node) {
        long stored = storedAmount(node);
        long real = real(node.annotations(), stored);
        String recorded = recordedReal(node.annotations());
        return real == stored && (real <= 0 || real != resource.amount(recorded))
                ? stored(node)
                : resource.format(real, recorded);
    }

    /**
     * The real amount of a node whose status holds {@code stored}. Annotations outlive the truth, so the stored amount is
     * real unless it is one that overcommit put there.
     */
    long real(Map<String, String> annotations, long stored) {
        long original = resource.amount(recordedReal(annotations));
        if (original <= 0) {
            return stored;
        }
        long target = resource.amount(annotations.get(targetKey));
        if (!annotations.containsKey(RatioAnnotations.CPU.inForce())) {
            return leftByKatalyst(
                    stored, original, target, RatioAnnotations.of(resource).ratio(annotations));
        }
        boolean advertised =
                stored == target || annotations.getOrDefault(FORMER_SIZES, "").contains(id + "=" + stored + "@");
        return stored <= 0 || advertised ? original : stored;
    }

    private static long leftByKatalyst(long stored, long original, long target, BigDecimal ratio) {
        if (stored == original && stored == target) {
            // Its webhook records whatever it is shown, so after a write that omits the sizes, its own target.
            return BigDecimal.valueOf(stored)
                    .divide(ratio, 0, RoundingMode.CEILING)
                    .longValue();
        }
        double belowProduct = original * ratio.doubleValue() - stored;
        // With no target, pinned CPUs may explain any amount up to the product. Katalyst may round off by one.
        boolean multiplied = target > 0 ? stored == target || Math.abs(belowProduct) < 2 : belowProduct > -1;
        return stored > original && multiplied ? original : stored;
    }
}
