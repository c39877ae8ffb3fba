package dev.plimsoll.decide.overcommit;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.text.Names;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes of one pool may begin to fall to a lower ratio now. A node that is over its target takes no
 * replacements, so only a few begin at a time, and only while the others have room for what will leave them. The rest keep
 * their ratio.
 *
 * @param cleared the nodes that may begin
 * @param whyOthersWait empty if none waits
 */
public record StepDown(Set<String> cleared, Optional<String> whyOthersWait, PoolTotals totals) {
    /** For a pool that the last pass did not see falling. */
    static final StepDown UNPLANNED = new StepDown(Set.of(), Optional.empty(), PoolTotals.NONE);

    private static final int NODES_PER_TAINT = 10;

    /** Room above its requests that a pool keeps for rollouts, if it cannot reach its target with the nodes it has. */
    private static final double HEADROOM = 1.1;

    static StepDown plan(List<PoolMember> pool, List<String> brake) {
        List<PoolMember> waiting = pool.stream()
                .filter(PoolMember::needsTurn)
                .sorted(Comparator.comparingDouble(PoolMember::fill).thenComparing(PoolMember::name))
                .toList();
        Room room = new Room(pool);
        int mostTainted = Math.max(1, pool.size() / NODES_PER_TAINT);
        long tainted = pool.stream()
                .filter(member -> member.overTarget() && !member.needsTurn() && member.takesPods())
                .count();
        Set<String> cleared = new HashSet<>();
        String why = null;
        for (PoolMember member : waiting) {
            // A cordoned node has no room to lose, and a busy one is better closed.
            boolean urgent = member.node().unschedulable() || member.busy();
            boolean last = cleared.size() == waiting.size() - 1;
            if (member.overTarget() && !brake.isEmpty()) {
                why = "the brake is on: " + Names.few(brake);
            } else if (!urgent && !last && !room.remainsWithout(member)) {
                why = "the pool has no room for the pods that would have to move; add nodes, or drain one";
            } else if (!urgent && member.overTarget() && tainted >= mostTainted) {
                why = why != null ? why : "only " + mostTainted + " of the pool's nodes may step down at a time";
            } else {
                cleared.add(member.name());
                room.lower(member);
                tainted += member.overTarget() && member.takesPods() ? 1 : 0;
            }
        }
        return new StepDown(Set.copyOf(cleared), Optional.ofNullable(why), PoolTotals.of(pool));
    }

    /** Null if the node may begin, or has begun. */
    @Nullable
    String waitOf(NodeInfo node) {
        return cleared.contains(node.name()) || NodeTaint.OVER_TARGET.isOn(node)
                ? null
                : whyOthersWait.orElse("its turn has not come yet");
    }

    /** The totals, and why nodes wait if any does. */
    public String describe() {
        return totals.describe()
                + whyOthersWait.map(why -> "; nodes wait because " + why).orElse("");
    }

    /** How much size the pool can still give up, once the nodes that have begun are at their target. */
    private static final class Room {
        private final Map<ResourceName, Double> spare = new EnumMap<>(ResourceName.class);

        Room(List<PoolMember> pool) {
            List<PoolMember> open = pool.stream().filter(PoolMember::takesPods).toList();
            for (ResourceName resource : ResourceName.values()) {
                double requested = PoolMember.sum(pool, resource, PoolMember::requested);
                if (requested > PoolMember.sum(open, resource, PoolMember::target)) {
                    double size = PoolMember.sum(
                            open,
                            resource,
                            member -> member.needsTurn() ? member.node().advertised() : member.target());
                    spare.put(resource, size - HEADROOM * requested);
                }
            }
        }

        boolean remainsWithout(PoolMember member) {
            return spare.entrySet().stream().allMatch(entry -> {
                double loss = loss(member, entry.getKey());
                return loss <= 0 || loss <= entry.getValue();
            });
        }

        void lower(PoolMember member) {
            spare.replaceAll((resource, amount) -> amount - loss(member, resource));
        }

        private static double loss(PoolMember member, ResourceName resource) {
            return member.takesPods()
                    ? Math.max(0, resource.of(member.node().advertised()) - resource.of(member.target()))
                    : 0;
        }
    }
}
