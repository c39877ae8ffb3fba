package dev.plimsoll.rebalance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Durations;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.placement.PolicyId;
import java.time.Duration;
import java.util.List;

/**
 * A stored Rebalancer, checked.
 *
 * @param problem why the spec cannot be used, or empty
 * @param moves as its status has them
 */
record Config(ObjectNode object, PolicyId policy, Duration hotFor, int maxPerMinute, String problem, List<Move> moves) {
    static final int MOST_PER_MINUTE = 100;
    private static final int DEFAULT_PER_MINUTE = 10;

    static Config of(ObjectNode object) {
        List<Move> moves = object.at("/status/moves")
                .valueStream()
                .map(move -> Json.bind(move, Move.class, "status.moves"))
                .filter(Move::wellFormed)
                .toList();
        try {
            Rebalancer.Spec spec = Json.bind(object.path("spec"), Rebalancer.Spec.class, "spec");
            return new Config(object, policy(spec), hotFor(spec), maxPerMinute(spec), "", moves);
        } catch (BadInputException e) {
            return new Config(object, new PolicyId("", ""), Duration.ZERO, 0, String.valueOf(e.getMessage()), moves);
        }
    }

    private static PolicyId policy(Rebalancer.Spec spec) {
        Rebalancer.PolicyReference policy = spec.policy();
        if (policy == null || policy.namespace() == null || policy.name() == null) {
            throw new BadInputException("spec.policy: a namespace and a name are required");
        }
        return new PolicyId(policy.namespace(), policy.name());
    }

    private static Duration hotFor(Rebalancer.Spec spec) {
        try {
            return Durations.parse(requireNonNullElse(spec.hotFor(), "2m"));
        } catch (BadInputException e) {
            throw new BadInputException("spec.hotFor: " + e.getMessage(), e);
        }
    }

    private static int maxPerMinute(Rebalancer.Spec spec) {
        int most = requireNonNullElse(spec.maxPerMinute(), DEFAULT_PER_MINUTE);
        if (most < 0 || most > MOST_PER_MINUTE) {
            throw new BadInputException("spec.maxPerMinute: must be from 0 to " + MOST_PER_MINUTE);
        }
        return most;
    }

    String name() {
        return object.at("/metadata/name").asText();
    }

    String uid() {
        return object.at("/metadata/uid").asText();
    }
}
