package dev.plimsoll.feature.overcommit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The room that DaemonSet pods are about to need on each node. Without it a held node would shrink as soon as such a pod
 * left, and the replacement, which can run nowhere else, would stay Pending.
 */
final class DaemonSetRoom {
    /** Room for one DaemonSet's pod: for a pod that waits to be scheduled, or after one has left, for a while. */
    private record Claim(String pod, Size size, Instant until) {}

    private final Duration grace;
    private final Table<String, String, Claim> byNodeAndOwner = HashBasedTable.create();

    DaemonSetRoom(Duration grace) {
        this.grace = grace;
    }

    synchronized void changed(@Nullable PodInfo before, @Nullable PodInfo after, Instant now) {
        boolean samePod = before != null && after != null && before.uid().equals(after.uid());
        if (before != null
                && before.ownedBy("DaemonSet")
                && !before.finished()
                && (after == null || !samePod || after.finished())) {
            Claim other = byNodeAndOwner.get(nodeOf(before), ownerOf(before));
            if (other == null || other.pod.equals(before.uid()) || other.until.isBefore(Instant.MAX)) {
                claim(before, now.plus(grace));
            }
        }
        if (after != null && after.ownedBy("DaemonSet") && !after.finished()) {
            if (!after.occupiesNode()) {
                claim(after, Instant.MAX);
            } else if (before == null || !samePod || !before.occupiesNode()) {
                byNodeAndOwner.remove(after.nodeName(), ownerOf(after));
            }
        }
    }

    /** Anyone who may create a pod can name a DaemonSet as its owner, so no claim counts that the node could not meet. */
    synchronized Size on(String node, Size real, Instant now) {
        if (!byNodeAndOwner.containsRow(node)) {
            return Size.ZERO;
        }
        Size sum = byNodeAndOwner.row(node).values().stream()
                .filter(claim -> claim.until.isAfter(now) && claim.size.fitsIn(real))
                .map(Claim::size)
                .reduce(Size.ZERO, Size::plus);
        return new Size(Math.min(sum.cpuMillis(), real.cpuMillis()), Math.min(sum.memoryBytes(), real.memoryBytes()));
    }

    synchronized void forgetExpired(Instant now) {
        byNodeAndOwner.values().removeIf(claim -> !claim.until.isAfter(now));
    }

    private void claim(PodInfo pod, Instant until) {
        byNodeAndOwner.put(nodeOf(pod), ownerOf(pod), new Claim(pod.uid(), pod.requests(), until));
    }

    private static String ownerOf(PodInfo pod) {
        return requireNonNull(pod.owner()).uid();
    }

    /** The DaemonSet controller names an unscheduled pod's node in its affinity. */
    private static String nodeOf(PodInfo pod) {
        if (!pod.nodeName().isEmpty()) {
            return pod.nodeName();
        }
        return Optional.ofNullable(pod.shape().affinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .stream()
                .flatMap(selector -> selector.getNodeSelectorTerms().stream())
                .flatMap(term -> term.getMatchFields().stream())
                .filter(field -> "metadata.name".equals(field.getKey()) && "In".equals(field.getOperator()))
                .flatMap(field -> field.getValues().stream())
                .findFirst()
                .orElse("");
    }
}
