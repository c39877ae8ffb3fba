package dev.plimsoll.feature.overcommit;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultimap;
import dev.plimsoll.decide.overcommit.OvercommitConfig;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.meta.Parsed;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which config each node follows. A pool's newest valid config wins it whole. */
@ApplicationScoped
public class OvercommitMatcher {
    /** Timestamps have whole seconds, so the first name breaks a tie. */
    private static final Comparator<Parsed<OvercommitConfig>> WINNER_FIRST =
            Comparator.<Parsed<OvercommitConfig>, Instant>comparing(Parsed::createdAt)
                    .reversed()
                    .thenComparing(Parsed::name);

    private final Map<String, PoolConfig> configs = new HashMap<>();
    private final Map<String, String> poolByNode = new HashMap<>();
    private final SetMultimap<String, String> nodesByPool = TreeMultimap.create();
    private volatile SharedMap<OvercommitConfig> winners = SharedMap.empty();

    /** Takes in a new or relabelled node. */
    synchronized void matchNode(NodeInfo node) {
        forgetNode(node.name());
        String pool = SizeRecord.poolOf(node);
        if (!pool.isEmpty()) {
            poolByNode.put(node.name(), pool);
            nodesByPool.put(pool, node.name());
        }
    }

    /** Takes in a new or edited config. */
    synchronized void matchConfig(PoolConfig config) {
        PoolConfig before = configs.put(config.name(), config);
        elect(config.pool());
        if (before != null) {
            elect(before.pool());
        }
    }

    synchronized void forgetNode(String node) {
        nodesByPool.remove(requireNonNullElse(poolByNode.remove(node), ""), node);
    }

    synchronized void forgetConfig(String name) {
        PoolConfig known = configs.remove(name);
        if (known != null) {
            elect(known.pool());
        }
    }

    private void elect(String pool) {
        winners = winners.with(
                pool,
                configs.values().stream()
                        .filter(config -> !pool.isEmpty() && config.pool().equals(pool))
                        .map(PoolConfig::parsed)
                        .filter(parsed -> parsed.spec().isPresent())
                        .min(WINNER_FIRST)
                        .flatMap(Parsed::spec)
                        .orElse(null));
    }

    /** The config that each pool follows. */
    public Map<String, OvercommitConfig> winners() {
        return winners;
    }

    /** The name of the config that a node follows. */
    public synchronized Optional<String> configOf(String node) {
        return Optional.ofNullable(winners.get(poolByNode.get(node))).map(OvercommitConfig::name);
    }

    /** The nodes that a config selects, sorted, even if another wins them. */
    public synchronized List<String> selectedBy(String config) {
        PoolConfig known = configs.get(config);
        return known == null ? List.of() : List.copyOf(nodesByPool.get(known.pool()));
    }
}
