package dev.plimsoll.decide.overcommit;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.api.NodeOvercommitConfig.Dynamic;
import dev.plimsoll.api.NodeOvercommitConfig.LoadPair;
import dev.plimsoll.api.NodeOvercommitConfig.RatioPair;
import dev.plimsoll.api.NodeOvercommitConfig.Spec;
import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A valid NodeOvercommitConfig.
 *
 * @param ratios the static ratios, as they were written
 */
public record OvercommitConfig(
        String name,
        Map<ResourceName, String> ratios,
        Map<ResourceName, DynamicRatio> dynamic,
        boolean inflateCapacity) {
    private static final Pattern LABEL_VALUE = Pattern.compile(NodeOvercommitConfig.LABEL_VALUE);
    private static final int LONGEST_QUOTE = 70;

    /** Throws a {@link BadInputException} that names each field which is wrong. */
    public static OvercommitConfig parse(JsonNode object, BigDecimal highest) {
        List<String> problems = new ArrayList<>();
        Spec spec = Json.bind(object.path("spec"), Spec.class, "spec");
        String pool = requireNonNullElse(spec.nodeOvercommitSelectorVal(), "");
        if (!LABEL_VALUE.matcher(pool).matches()) {
            problems.add("spec.nodeOvercommitSelectorVal: " + quote(pool) + " is not a label value");
        }
        RatioPair none = new RatioPair(null, null);
        RatioPair written = requireNonNullElse(spec.resourceOvercommitRatio(), none);
        Dynamic following = requireNonNullElse(spec.dynamic(), new Dynamic(null, null));
        RatioPair maxima = requireNonNullElse(following.maxRatio(), none);
        LoadPair loads = requireNonNullElse(following.targetLoad(), new LoadPair(null, null));

        Map<ResourceName, String> ratios = new EnumMap<>(ResourceName.class);
        Map<ResourceName, DynamicRatio> dynamic = new EnumMap<>(ResourceName.class);
        for (ResourceName resource : ResourceName.values()) {
            String text = requireNonNullElse(written.of(resource), "1");
            ratios.put(resource, text);
            BigDecimal fixed =
                    ratio("spec.resourceOvercommitRatio." + resource, text, BigDecimal.ONE, highest, problems);
            String max = maxima.of(resource);
            if (max != null) {
                int load = requireNonNullElse(loads.of(resource), DynamicRatio.DEFAULT_TARGET_LOAD);
                if (load < 1 || load > 100) {
                    problems.add(
                            "spec.dynamic.targetLoad." + resource + ": " + load + " is not a percentage from 1 to 100");
                }
                dynamic.put(
                        resource,
                        new DynamicRatio(
                                fixed,
                                ratio("spec.dynamic.maxRatio." + resource, max, fixed, highest, problems),
                                load));
            } else if (loads.of(resource) != null) {
                problems.add("spec.dynamic.targetLoad." + resource + ": has no effect without spec.dynamic.maxRatio."
                        + resource);
            }
        }
        if (!problems.isEmpty()) {
            throw new BadInputException(String.join("; ", problems));
        }
        return new OvercommitConfig(
                object.at("/metadata/name").asText(), ratios, dynamic, !Boolean.FALSE.equals(spec.inflateCapacity()));
    }

    private static BigDecimal ratio(
            String field, String text, BigDecimal lowest, BigDecimal highest, List<String> problems) {
        Optional<BigDecimal> ratio =
                Ratios.parse(text).filter(value -> value.compareTo(lowest) >= 0 && value.compareTo(highest) <= 0);
        if (ratio.isEmpty()) {
            problems.add(field + ": " + quote(text) + " is not a decimal number from " + Ratios.format(lowest) + " to "
                    + Ratios.format(highest));
        }
        return ratio.orElse(lowest);
    }

    private static String quote(String text) {
        return '"' + Ascii.truncate(text, LONGEST_QUOTE, "...") + '"';
    }

    String ratio(ResourceName resource) {
        return ratios.getOrDefault(resource, "1");
    }
}
