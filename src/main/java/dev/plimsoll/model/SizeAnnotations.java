package dev.plimsoll.model;

import com.google.errorprone.annotations.Immutable;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The annotations in which Plimsoll, or Katalyst before it, records one quantity of a node's status, and the one rule that
 * tells the real amount from an inflated one.
 */
@Immutable
public final class SizeAnnotations {
    public static final String KATALYST = "katalyst.kubewharf.io/";
    public static final String OWN = "plimsoll.dev/";

    /** Entries of the form {@code allocatable_cpu=16000@<epoch second>}, joined by commas. */
    public static final String FORMER_SIZES = OWN + "former-sizes";

    public static final SizeAnnotations CPU_CAPACITY = new SizeAnnotations("capacity", "cpu");
    public static final SizeAnnotations CPU_ALLOCATABLE = new SizeAnnotations("allocatable", "cpu");
    public static final SizeAnnotations MEMORY_CAPACITY = new SizeAnnotations("capacity", "memory");
    public static final SizeAnnotations MEMORY_ALLOCATABLE = new SizeAnnotations("allocatable", "memory");

    private final boolean cpu;
    private final String id;
    private final String realKey;
    private final String originalKey;
    private final String targetKey;
    private final String ratioKey;
    private final String configuredRatioKey;
    private final String realtimeRatioKey;

    private SizeAnnotations(String section, String resource) {
        cpu = resource.equals("cpu");
        id = section + "_" + resource;
        realKey = OWN + "real-" + section + "-" + resource;
        originalKey = KATALYST + "original_" + id;
        targetKey = KATALYST + "overcommit_" + id;
        ratioKey = OWN + resource + "-ratio";
        configuredRatioKey = KATALYST + resource + "_overcommit_ratio";
        realtimeRatioKey = KATALYST + "realtime_" + resource + "_overcommit_ratio";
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

    /** The ratio in force, after every cap. */
    public String ratioKey() {
        return ratioKey;
    }

    public String configuredRatioKey() {
        return configuredRatioKey;
    }

    public String realtimeRatioKey() {
        return realtimeRatioKey;
    }

    public static boolean byPlimsoll(Map<String, String> annotations) {
        return annotations.containsKey(CPU_ALLOCATABLE.ratioKey);
    }

    /** What the annotations say that the node really has, or empty. */
    public String original(Map<String, String> annotations) {
        return annotations.getOrDefault(realKey, annotations.getOrDefault(originalKey, ""));
    }

    /** The ratio in force; 1 on a node that nobody has inflated. */
    public BigDecimal ratio(Map<String, String> annotations) {
        return Ratios.parse(annotations.get(ratioKey))
                .or(() -> Ratios.parse(annotations.get(configuredRatioKey))
                        .map(configured -> Ratios.parse(annotations.get(realtimeRatioKey))
                                .map(configured::min)
                                .orElse(configured)))
                .orElse(BigDecimal.ONE)
                .max(BigDecimal.ONE);
    }

    /**
     * The real amount, in millicores or bytes, of a node whose status holds {@code stored}. Annotations outlive the truth,
     * so the stored amount is real unless it is one that overcommit put there.
     */
    public long real(Map<String, String> annotations, long stored) {
        long original = amount(original(annotations));
        if (original <= 0) {
            return stored;
        }
        long target = amount(annotations.get(targetKey));
        if (!byPlimsoll(annotations)) {
            return leftByKatalyst(stored, original, target, ratio(annotations));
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
        // With no target, pinned CPUs may explain any amount up to the product. Katalyst's rounding is off by one at
        // times.
        boolean multiplied = target > 0 ? stored == target || Math.abs(belowProduct) < 2 : belowProduct > -1;
        return stored > original && multiplied ? original : stored;
    }

    private long amount(@Nullable String quantity) {
        return cpu ? Quantities.millis(quantity) : Quantities.units(quantity);
    }
}
