package dev.plimsoll.overcommit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Watch;
import dev.plimsoll.cluster.Watches;
import dev.plimsoll.plan.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps the {@link InflationPolicy} registered while it is needed, where the cluster serves its kind. */
final class PolicyKeeper {
    private static final Duration REDISCOVER_AFTER = Duration.ofMinutes(1);

    private record Watched(InflationPolicy.Types types, Watch<ObjectNode> policy, Watch<ObjectNode> binding) {}

    private final Api api;
    private final Watches watches;
    private final Runnable wake;
    private Instant discoverAt = Instant.MIN;
    private @Nullable Watched watched;

    PolicyKeeper(Api api, Watches watches, Runnable wake) {
        this.api = api;
        this.watches = watches;
        this.wake = wake;
    }

    Plan plan(boolean needed, Instant now) {
        if (!synced() && now.isAfter(discoverAt)) {
            discoverAt = now.plus(REDISCOVER_AFTER);
            follow(InflationPolicy.served(api));
        }
        if (!synced()) {
            return Plan.EMPTY;
        }
        Watched seen = requireNonNull(watched);
        return InflationPolicy.converge(
                        seen.types.policy(),
                        seen.policy.get(InflationPolicy.NAME),
                        needed ? InflationPolicy.policySpec() : null)
                .then(InflationPolicy.converge(
                        seen.types.binding(),
                        seen.binding.get(InflationPolicy.NAME),
                        needed ? InflationPolicy.bindingSpec() : null));
    }

    boolean registered() {
        return watched != null
                && !watched.policy.values().isEmpty()
                && !watched.binding.values().isEmpty();
    }

    private boolean synced() {
        return watched != null
                && watched.policy.state() == Watch.State.SYNCED
                && watched.binding.state() == Watch.State.SYNCED;
    }

    private void follow(Optional<InflationPolicy.Types> served) {
        if (watched != null) {
            watched.policy.close();
            watched.binding.close();
        }
        watched = served.map(types -> new Watched(types, watch(types.policy()), watch(types.binding())))
                .orElse(null);
    }

    private Watch<ObjectNode> watch(ResourceType type) {
        return watches.<ObjectNode>watch(type, Watches.Scope.only(type.named(InflationPolicy.NAME)), object -> object)
                .onChange(wake);
    }
}
