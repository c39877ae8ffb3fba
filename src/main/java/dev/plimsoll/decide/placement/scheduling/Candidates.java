package dev.plimsoll.decide.placement.scheduling;

import dev.plimsoll.decide.placement.NodeRows;
import java.util.List;

/** The nodes that the scheduler asks about, in its order. */
@FunctionalInterface
public interface Candidates {
    int[] rowsIn(NodeRows nodes);

    static Candidates named(List<String> names) {
        return nodes -> names.stream().mapToInt(nodes::row).toArray();
    }
}
