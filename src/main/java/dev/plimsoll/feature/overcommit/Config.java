package dev.plimsoll.feature.overcommit;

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
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A NodeOvercommitConfig, checked.
 *
 * @param pool empty if it selects nothing
 * @param ratios the static ratios, as they were written
 * @param problems why it is invalid, each naming its field
 * @param object shared, so never changed
 */
record Config(
        String name,
        Instant createdAt,
        String pool,
        Map<ResourceName, String> ratios,
        Map<ResourceName, DynamicRatio> dynamic,
        boolean inflateCapacity,
        List<String> problems,
        JsonNode object) {
    /** The newest wins. Timestamps have whole seconds, so the first name breaks a tie. */
    static final Comparator<Config> WINNER_FIRST =
            Comparator.comparing(Config::createdAt).reversed().thenComparing(Config::name);

    private static final Pattern LABEL_VALUE = Pattern.compile(NodeOvercommitConfig.LABEL_VALUE);
    private static final int LONGEST_QUOTE = 70;

    static Config of(JsonNode object, BigDecimal highest) {
        List<String> problems = new ArrayList<>();
        Spec spec = new Spec(null, null, null, null);
        try {
            spec = Json.bind(object.path("spec"), Spec.class, "spec");
        } catch (BadInputException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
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
        // One that is not stored yet would be the newest.
        JsonNode created = object.at("/metadata/creationTimestamp");
        return new Config(
                object.at("/metadata/name").asText(),
                created.isTextual() ? Instant.parse(created.asText()) : Instant.MAX,
                pool,
                ratios,
                dynamic,
                !Boolean.FALSE.equals(spec.inflateCapacity()),
                List.copyOf(problems),
                object);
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

    boolean valid() {
        return problems.isEmpty();
    }

    String ratioText(ResourceName resource) {
        return ratios.getOrDefault(resource, "1");
    }

    /** Only of a valid config. */
    BigDecimal ratio(ResourceName resource) {
        return new BigDecimal(ratioText(resource));
    }
}
