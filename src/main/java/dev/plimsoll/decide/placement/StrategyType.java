package dev.plimsoll.decide.placement;

import java.util.List;
import java.util.Set;

/**
 * What a key under {@code spec.strategies} means. A new type is one class that implements one or more of the nested
 * interfaces, and is registered with the strategy registry. All its methods are pure.
 */
public interface StrategyType {
    /** The key. */
    String name();

    /** The parts of the strategy that will be skipped, a sentence each, starting with the field. */
    default List<String> problems(Strategy strategy) {
        return List.of();
    }

    /** Whether its rules' {@code labels} mean anything. */
    default boolean readsLabels() {
        return false;
    }

    /** Keeps pods off nodes. */
    interface Filtering extends StrategyType {
        /** The nodes to reject. The reasons must not vary with the readings, or the scheduler retries without end. */
        List<Finding> reject(Strategy strategy, Readings readings);
    }

    /** Ranks nodes by its first rule. */
    interface Scoring extends StrategyType {
        /** How good each candidate row is, from 0 to 1, or NaN for no opinion. */
        double[] rate(Strategy strategy, PlacementPolicy policy, Readings readings, int[] rows);
    }

    /** Labels or taints nodes, every period. */
    interface Enforceable extends StrategyType {
        /** Every mark that the strategy could set. These are adopted when found on a node, and cleaned up with it. */
        Set<NodeMark> declares(Strategy strategy);

        /** The marks that nodes should have now. */
        List<DesiredMark> enforce(Strategy strategy, Readings readings);
    }
}
