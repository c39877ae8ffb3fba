package dev.plimsoll.decide.overcommit;

import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What overcommit's decisions rest on besides the snapshot.
 *
 * @param configs by the pool that follows each
 * @param agents Katalyst's reports by node; null if they cannot be read
 * @param brake why the brake is on; empty if it is off
 * @param webhookProven whether the API server is known to reach the node webhook
 * @param policyProven whether it is known to apply an admission policy that takes over in an outage
 */
public record OvercommitInputs(
        Map<String, OvercommitConfig> configs,
        @Nullable Map<String, AgentReport> agents,
        List<String> brake,
        boolean webhookProven,
        boolean policyProven,
        RatioTiming timing,
        Duration daemonSetGrace) {
    @Nullable
    OvercommitConfig configOf(NodeInfo node) {
        return configs.get(SizeRecord.poolOf(node));
    }
}
