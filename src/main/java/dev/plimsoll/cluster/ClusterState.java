package dev.plimsoll.cluster;

import com.google.common.base.Suppliers;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The node and pod caches that all features share. Each watch opens when it is first asked for. */
@ApplicationScoped
public class ClusterState {
    private final Supplier<Watch<NodeInfo>> nodes;
    private final Supplier<Watch<PodInfo>> pods;
    private final Map<String, List<PodInfo>> podsByNode = new ConcurrentHashMap<>();

    public ClusterState(Watches watches) {
        nodes = Suppliers.memoize(watches::nodes);
        pods = Suppliers.memoize(() -> watches.pods().listen(this::index));
    }

    public Watch<NodeInfo> nodes() {
        return nodes.get();
    }

    public Watch<PodInfo> pods() {
        return pods.get();
    }

    /** The pods that {@linkplain PodInfo#occupiesNode occupy} a node, once {@link #pods} has loaded. */
    public List<PodInfo> podsOn(String node) {
        return podsByNode.getOrDefault(node, List.of());
    }

    public Size requestedOn(String node) {
        Size sum = Size.ZERO;
        for (PodInfo pod : podsOn(node)) {
            sum = sum.plus(pod.requests());
        }
        return sum;
    }

    /** A pod that stays on its node is swapped in one step, so that no reader sees the node without it. */
    private void index(@Nullable PodInfo before, @Nullable PodInfo after) {
        PodInfo arriving = after != null && after.occupiesNode() ? after : null;
        if (arriving != null) {
            replace(arriving.nodeName(), before, arriving);
        }
        if (before != null
                && before.occupiesNode()
                && (arriving == null || !arriving.nodeName().equals(before.nodeName()))) {
            replace(before.nodeName(), before, null);
        }
    }

    private void replace(String node, @Nullable PodInfo leaving, @Nullable PodInfo arriving) {
        List<PodInfo> present = new ArrayList<>(podsOn(node));
        present.removeIf(pod -> leaving != null && pod.uid().equals(leaving.uid()));
        if (arriving != null) {
            present.add(arriving);
        }
        if (present.isEmpty()) {
            podsByNode.remove(node);
        } else {
            podsByNode.put(node, List.copyOf(present));
        }
    }
}
