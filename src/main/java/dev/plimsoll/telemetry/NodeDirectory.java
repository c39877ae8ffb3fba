package dev.plimsoll.telemetry;

import com.google.common.net.HostAndPort;
import dev.plimsoll.model.NodeInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the node that a series is about, by its name or one of its addresses, with or without a port. */
final class NodeDirectory {
    private final Map<String, NodeInfo> nodes = new HashMap<>();

    NodeDirectory(Collection<NodeInfo> known) {
        Set<String> shared = new HashSet<>();
        for (NodeInfo node : known) {
            for (String address : node.addresses()) {
                NodeInfo other = nodes.put(address.toLowerCase(Locale.ROOT), node);
                if (other != null && !other.name().equals(node.name())) {
                    shared.add(address.toLowerCase(Locale.ROOT));
                }
            }
        }
        nodes.keySet().removeAll(shared);
        known.forEach(node -> nodes.put(node.name(), node));
    }

    Optional<NodeInfo> named(String name) {
        return Optional.ofNullable(nodes.get(name)).filter(node -> node.name().equals(name));
    }

    Optional<NodeInfo> find(String subject) {
        try {
            return Optional.ofNullable(
                    nodes.get(HostAndPort.fromString(subject).getHost().toLowerCase(Locale.ROOT)));
        } catch (IllegalArgumentException notAnAddress) {
            return Optional.empty();
        }
    }
}
