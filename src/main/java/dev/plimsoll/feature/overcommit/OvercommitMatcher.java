package dev.plimsoll.feature.overcommit;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Which config each node follows. A pool's newest valid config wins it whole. */
@ApplicationScoped
public class OvercommitMatcher {
    private final Map<String, Config> configs = new HashMap<>();
    private final SetMultimap<String, String> configsByPool = HashMultimap.create();
    private final Map<String, String> poolByNode = new HashMap<>();
    private final SetMultimap<String, String> nodesByPool = TreeMultimap.create();

    /** Takes in a new or relabelled node, and gives its config. */
    synchronized Optional<Config> matchNode(NodeInfo node) {
        forgetNode(node.name());
        String pool = SizeRecord.poolOf(node);
        if (!pool.isEmpty()) {
            poolByNode.put(node.name(), pool);
            nodesByPool.put(pool, node.name());
        }
        return winnerOf(pool);
    }

    /** Takes in a new or edited config, and gives the nodes that it selects. */
    synchronized List<String> matchConfig(Config config) {
        forgetConfig(config.name());
        configs.put(config.name(), config);
        if (!config.pool().isEmpty()) {
            configsByPool.put(config.pool(), config.name());
        }
        return selectedBy(config.name());
    }

    synchronized void rematchAll(Collection<Config> allConfigs, Collection<NodeInfo> allNodes) {
        configs.clear();
        configsByPool.clear();
        poolByNode.clear();
        nodesByPool.clear();
        allConfigs.forEach(this::matchConfig);
        allNodes.forEach(this::matchNode);
    }

    synchronized void forgetNode(String node) {
        nodesByPool.remove(requireNonNullElse(poolByNode.remove(node), ""), node);
    }

    synchronized void forgetConfig(String name) {
        Config known = configs.remove(name);
        if (known != null) {
            configsByPool.remove(known.pool(), name);
        }
    }

    synchronized Optional<Config> winnerOf(String pool) {
        return configsByPool.get(pool).stream()
                .map(configs::get)
                .filter(Config::valid)
                .min(Config.WINNER_FIRST);
    }

    /** The name of the config that a node follows. */
    public synchronized Optional<String> configOf(String node) {
        return winnerOf(poolByNode.getOrDefault(node, "")).map(Config::name);
    }

    /** The nodes that a config selects, sorted, even if another wins them. */
    public synchronized List<String> selectedBy(String config) {
        Config known = configs.get(config);
        return known == null ? List.of() : List.copyOf(nodesByPool.get(known.pool()));
    }

    /** Each node that follows a config, with that config's name. */
    public synchronized Map<String, String> pairs() {
        Map<String, String> pairs = new TreeMap<>();
        poolByNode.keySet().forEach(node -> configOf(node).ifPresent(config -> pairs.put(node, config)));
        return pairs;
    }
}
