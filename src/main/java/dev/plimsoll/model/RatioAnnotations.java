package dev.plimsoll.model;

import com.google.errorprone.annotations.Immutable;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.util.Map;

/**
 * The keys under which a node records its overcommit ratio for one resource.
 *
 * @param inForce after every cap
 * @param configured and {@code realtime}: Katalyst's own, for the config's ratio and its node agent's cap
 * @param dynamic the ratio that follows load, before any cap
 */
@Immutable
public record RatioAnnotations(String inForce, String configured, String realtime, String dynamic, String reason) {
    public static final RatioAnnotations CPU = new RatioAnnotations(ResourceName.CPU);
    public static final RatioAnnotations MEMORY = new RatioAnnotations(ResourceName.MEMORY);

    private RatioAnnotations(ResourceName resource) {
        this(
                SizeField.OWN + resource + "-ratio",
                SizeField.KATALYST + resource + "_overcommit_ratio",
                SizeField.KATALYST + "realtime_" + resource + "_overcommit_ratio",
                SizeField.OWN + resource + "-dynamic-ratio",
                SizeField.OWN + resource + "-ratio-reason");
    }

    public static RatioAnnotations of(ResourceName resource) {
        return resource == ResourceName.CPU ? CPU : MEMORY;
    }

    /** The ratio in force; 1 on a node that nobody has inflated. */
    public BigDecimal ratio(Map<String, String> annotations) {
        return Ratios.parse(annotations.get(inForce))
                .or(() -> Ratios.parse(annotations.get(configured))
                        .map(ratio -> Ratios.parse(annotations.get(realtime))
                                .map(ratio::min)
                                .orElse(ratio)))
                .orElse(BigDecimal.ONE)
                .max(BigDecimal.ONE);
    }
}
