package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Maps;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.SizeAnnotations;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Reads what Plimsoll, or Katalyst before it, recorded on a node. */
final class Recorded {
    private Recorded() {}

    static boolean byPlimsoll(NodeInfo node) {
        return SizeAnnotations.byPlimsoll(node.annotations());
    }

    /** The ratio in force; 1 on a node that nobody has inflated. */
    static BigDecimal ratio(NodeInfo node, Resource resource) {
        return Field.allocatable(resource).annotations().ratio(node.annotations());
    }

    static Optional<BigDecimal> number(NodeInfo node, String annotation) {
        return Ratios.parse(node.annotations().get(annotation));
    }

    static long guaranteedMillis(NodeInfo node) {
        return Math.max(0, Quantities.millis(node.annotations().get(Keys.GUARANTEED_CPUS)));
    }

    static Scale scale(NodeInfo node, Resource resource) {
        return new Scale(
                ratio(node, resource),
                resource == Resource.CPU ? guaranteedMillis(node) : 0,
                !"false".equals(node.annotations().get(Keys.INFLATE_CAPACITY)));
    }

    /** The most that the scheduler may have filled. The status alone shows less while the webhook is down. */
    static long lastAdvertised(NodeInfo node, Resource resource) {
        Field field = Field.allocatable(resource);
        return Math.max(field.recordedTarget(node), field.storedAmount(node));
    }

    /** A copy of the annotations that belong to overcommit. */
    static Map<String, String> annotations(NodeInfo node) {
        return new HashMap<>(Maps.filterKeys(node.annotations(), Keys.RECORD::contains));
    }
}
