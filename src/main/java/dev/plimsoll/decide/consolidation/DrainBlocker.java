package dev.plimsoll.decide.consolidation;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** Why a node cannot be emptied. */
public record DrainBlocker(Limit limit, String message) {
    @RegisterForReflection
    public enum Limit {
        CPU,
        MEMORY,
        POD_COUNT,
        /** Selectors, taints, affinities, spread, host ports or other resources. */
        PLACEMENT_RULES,
        PROTECTED,
        /** The rules of every eviction keep a pod where it is. */
        UNMOVABLE,
        MIN_NODES
    }
}
