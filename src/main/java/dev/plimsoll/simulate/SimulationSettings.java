package dev.plimsoll.simulate;

import dev.plimsoll.model.Size;
import java.time.Duration;

/**
 * What the simulated cluster is like, whatever the policy.
 *
 * @param nodeSize a node's real allocatable size
 * @param meanLifetime of a pod, before it is restarted as in a rollout
 * @param warmUp simulated, and not scored
 * @param readingLag how much later than the next interval a policy learns of use
 */
public record SimulationSettings(
        Size nodeSize, Duration meanLifetime, long seed, Duration warmUp, Duration readingLag) {}
