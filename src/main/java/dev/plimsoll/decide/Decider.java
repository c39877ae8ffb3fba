package dev.plimsoll.decide;

import dev.plimsoll.model.ClusterSnapshot;

/**
 * A pure decision. The same call serves the controller that acts, an explanation and a what-if.
 *
 * @param <C> what users asked for, and the facts of this feature that a snapshot does not hold
 * @param <S> all that one pass leaves for the next, as an immutable value
 */
@FunctionalInterface
public interface Decider<C, S> {
    Decision<S> decide(ClusterSnapshot cluster, C config, S state);
}
