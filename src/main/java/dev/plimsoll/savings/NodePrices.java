package dev.plimsoll.savings;

import static dev.plimsoll.model.text.BadInputException.require;

import dev.plimsoll.model.NodeInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What a node costs an hour, by its instance type, else its pool, else under the empty key. */
public record NodePrices(Map<String, BigDecimal> hourly) {
    /** 365 days over 12 months, as the clouds count. */
    private static final BigDecimal HOURS_A_MONTH = BigDecimal.valueOf(730);

    private static final Pattern PRICE = Pattern.compile("\\d{1,9}(\\.\\d{1,9})?|\\.\\d{1,9}");

    /** From values such as {@code 0.38} and {@code gpu=2.5}. */
    public static NodePrices parse(List<String> given) {
        Map<String, BigDecimal> hourly = new HashMap<>();
        for (String each : given) {
            int equals = each.lastIndexOf('=');
            String price = each.substring(equals + 1).strip();
            require(
                    PRICE.matcher(price).matches(),
                    "--node-hourly-price: \"" + price
                            + "\" is not a price; write it as 0.38, with a point and no currency");
            hourly.put(each.substring(0, Math.max(0, equals)).strip(), new BigDecimal(price));
        }
        return new NodePrices(Map.copyOf(hourly));
    }

    /** A misspelt name would otherwise silently get the general price. */
    void check(List<NodePool> pools) {
        Set<String> known = new HashSet<>(Set.of(""));
        for (NodePool pool : pools) {
            known.add(pool.name());
            pool.nodes().forEach(node -> known.add(instanceType(node)));
        }
        hourly.keySet()
                .forEach(name -> require(
                        known.contains(name), "--node-hourly-price: no pool or instance type is called " + name));
    }

    /** Empty unless each of these nodes of the pool has a price. */
    Optional<BigDecimal> monthly(NodePool pool, Collection<NodeInfo> nodes) {
        BigDecimal sum = BigDecimal.ZERO;
        for (NodeInfo node : nodes) {
            BigDecimal price = hourly.getOrDefault(pool.name(), hourly.get(""));
            if (!instanceType(node).isEmpty()) {
                price = hourly.getOrDefault(instanceType(node), price);
            }
            if (price == null) {
                return Optional.empty();
            }
            sum = sum.add(price);
        }
        return Optional.of(sum.multiply(HOURS_A_MONTH).setScale(2, RoundingMode.HALF_UP));
    }

    private static String instanceType(NodeInfo node) {
        return node.labels().getOrDefault("node.kubernetes.io/instance-type", "");
    }
}
