package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.overcommit.OvercommitConfig;
import dev.plimsoll.model.meta.Parsed;
import java.math.BigDecimal;

/**
 * A NodeOvercommitConfig and the pool that it selects. The status of an invalid one still names that pool's nodes.
 *
 * @param pool empty if it selects nothing
 */
record PoolConfig(String pool, Parsed<OvercommitConfig> parsed) {
    static PoolConfig of(JsonNode object, BigDecimal highestRatio) {
        return new PoolConfig(
                object.at("/spec/nodeOvercommitSelectorVal").asText(""),
                Parsed.of(NodeOvercommitConfig.TYPE, object, whole -> OvercommitConfig.parse(whole, highestRatio)));
    }

    String name() {
        return parsed.name();
    }
}
