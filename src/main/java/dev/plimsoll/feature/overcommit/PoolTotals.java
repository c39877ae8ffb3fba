package dev.plimsoll.feature.overcommit;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;

/**
 * What stands between a pool and its target, and between it and its real size.
 *
 * @param heldNodes the nodes whose pods request more than their target, tainted or waiting for their turn, by name
 * @param extraNodes how many more nodes of its average size the pool needs to hold its pods with no overcommit
 */
@RegisterForReflection
public record PoolTotals(List<String> heldNodes, int extraNodes) {
    static final PoolTotals NONE = new PoolTotals(List.of(), 0);

    static PoolTotals of(List<PoolMember> pool) {
        return new PoolTotals(
                pool.stream()
                        .filter(PoolMember::held)
                        .map(PoolMember::name)
                        .sorted()
                        .toList(),
                Math.max(extraNodes(pool, Resource.CPU), extraNodes(pool, Resource.MEMORY)));
    }

    /** A new node brings its own DaemonSet pods, so only the rest of it counts. */
    private static int extraNodes(List<PoolMember> pool, Resource resource) {
        double real = PoolMember.sum(pool, resource, member -> member.node().real());
        double lacking = PoolMember.sum(pool, resource, PoolMember::requested) - real;
        if (lacking <= 0 || real <= 0) {
            return 0;
        }
        double usable = real - PoolMember.sum(pool, resource, PoolMember::daemonSets);
        return (int) Math.ceil(lacking * pool.size() / (usable > 0 ? usable : real));
    }

    public String describe() {
        return "nodes held above their target: " + heldNodes.size()
                + "; more nodes that the pool needs at its real size: " + extraNodes;
    }
}
