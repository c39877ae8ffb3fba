package dev.plimsoll.decide.overcommit;

import dev.plimsoll.model.ResourceName;
import java.util.List;

/**
 * What stands between a pool and its target, and between it and its real size.
 *
 * @param nodesOverTarget the nodes whose pods request more than their target, tainted or waiting for their turn, by name
 * @param extraNodes how many more nodes of its average size the pool needs to hold its pods with no overcommit
 */
public record PoolTotals(List<String> nodesOverTarget, int extraNodes) {
    static final PoolTotals NONE = new PoolTotals(List.of(), 0);

    static PoolTotals of(List<PoolMember> pool) {
        return new PoolTotals(
                pool.stream()
                        .filter(PoolMember::overTarget)
                        .map(PoolMember::name)
                        .sorted()
                        .toList(),
                Math.max(extraNodes(pool, ResourceName.CPU), extraNodes(pool, ResourceName.MEMORY)));
    }

    /** A new node brings its own DaemonSet pods, so only the rest of it counts. */
    private static int extraNodes(List<PoolMember> pool, ResourceName resource) {
        double real = PoolMember.sum(pool, resource, member -> member.node().real());
        double lacking = PoolMember.sum(pool, resource, PoolMember::requested) - real;
        if (lacking <= 0 || real <= 0) {
            return 0;
        }
        double usable = real - PoolMember.sum(pool, resource, PoolMember::daemonSets);
        return (int) Math.ceil(lacking * pool.size() / (usable > 0 ? usable : real));
    }

    public String describe() {
        return "nodes held above their target: " + nodesOverTarget.size()
                + "; more nodes that the pool needs at its real size: " + extraNodes;
    }
}
