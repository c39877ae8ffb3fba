package dev.plimsoll.decide.overcommit.size;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.SizeField;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The sizes that a node stopped advertising a short while ago. A writer with a stale copy may send one back, and it must
 * not be taken for the real size. They expire, so that a node may later really grow to one of them.
 */
public final class FormerSizes {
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

    public static boolean include(NodeInfo node, SizeField field, long amount, Instant now) {
        return recent(node, field, now).anyMatch(former -> former.amount == amount);
    }

    /** Notes in {@code next}, the annotations about to be written, each inflated size that they replace. */
    public static void retire(NodeInfo node, Map<String, String> next, Instant now) {
        // Expiry alone is no reason to write.
        String text = SizeField.ALL.stream().anyMatch(field -> retires(node, field, next))
                ? SizeField.ALL.stream()
                        .flatMap(field -> kept(node, field, next, now))
                        .map(Former::toString)
                        .collect(Collectors.joining(","))
                : node.annotations().get(SizeField.FORMER_SIZES);
        if (text != null) {
            next.put(SizeField.FORMER_SIZES, text);
        }
    }

    private static boolean retires(NodeInfo node, SizeField field, Map<String, String> next) {
        long last = field.recordedTarget(node);
        return last != field.resource().amount(next.get(field.targetKey())) && last > field.recordedReal(node);
    }

    private static Stream<Former> kept(NodeInfo node, SizeField field, Map<String, String> next, Instant now) {
        if (!retires(node, field, next)) {
            return recent(node, field, now);
        }
        Former last = new Former(field.id(), field.recordedTarget(node), now.getEpochSecond());
        return Stream.concat(Stream.of(last), recent(node, field, now).filter(former -> former.amount != last.amount))
                .limit(MOST_PER_FIELD);
    }

    private static Stream<Former> recent(NodeInfo node, SizeField field, Instant now) {
        long oldest = now.minus(KEPT_FOR).getEpochSecond();
        return ENTRY.matcher(node.annotations().getOrDefault(SizeField.FORMER_SIZES, ""))
                .results()
                .map(entry ->
                        new Former(entry.group(1), Long.parseLong(entry.group(2)), Long.parseLong(entry.group(3))))
                .filter(former -> former.field.equals(field.id()) && former.retiredAt >= oldest);
    }
}
