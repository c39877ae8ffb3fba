package dev.plimsoll.overcommit;

import dev.plimsoll.cluster.NodeInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The sizes that a node stopped advertising a short while ago. A writer with a stale copy may send one back, and it must
 * not be taken for the real size. They expire, so that a node may later really grow to one of them.
 */
final class FormerSizes {
    static final Duration KEPT_FOR = Duration.ofMinutes(10);
    private static final int MOST_PER_FIELD = 16;
    private static final Pattern ENTRY = Pattern.compile("(\\w+)=(\\d{1,18})@(\\d{1,12})");

    private record Former(String field, long amount, long retiredAt) {
        @Override
        public String toString() {
            return field + "=" + amount + "@" + retiredAt;
        }
    }

    private FormerSizes() {}

    static boolean include(NodeInfo node, Field field, long amount, Instant now) {
        return recent(node, field, now).anyMatch(former -> former.amount == amount);
    }

    /** Notes in {@code next}, the annotations about to be written, each inflated size that they replace. */
    static void retire(NodeInfo node, Map<String, String> next, Instant now) {
        List<Former> kept = new ArrayList<>();
        boolean news = false;
        for (Field field : Field.ALL) {
            long last = field.recordedTarget(node);
            boolean retired = last != field.resource().amount(next.get(field.targetKey()))
                    && last > field.recordedOriginalAmount(node);
            if (retired) {
                kept.add(new Former(field.id(), last, now.getEpochSecond()));
                news = true;
            }
            recent(node, field, now)
                    .filter(former -> !retired || former.amount != last)
                    .limit(retired ? MOST_PER_FIELD - 1 : MOST_PER_FIELD)
                    .forEach(kept::add);
        }
        // Expiry alone is no reason to write.
        String text = news
                ? kept.stream().map(Former::toString).collect(Collectors.joining(","))
                : node.annotations().get(Keys.FORMER_SIZES);
        if (text != null) {
            next.put(Keys.FORMER_SIZES, text);
        }
    }

    private static Stream<Former> recent(NodeInfo node, Field field, Instant now) {
        long oldest = now.minus(KEPT_FOR).getEpochSecond();
        return ENTRY.matcher(node.annotations().getOrDefault(Keys.FORMER_SIZES, ""))
                .results()
                .map(entry ->
                        new Former(entry.group(1), Long.parseLong(entry.group(2)), Long.parseLong(entry.group(3))))
                .filter(former -> former.field.equals(field.id()) && former.retiredAt >= oldest);
    }
}
