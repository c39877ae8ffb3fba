package dev.plimsoll.cli.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.util.Optional;

/**
 * Stops every replica's writing loops by holding their lease for good. Unlike scaling the Deployment down, it changes
 * no manifest, so a GitOps tool does not undo it, and the extender keeps answering.
 *
 * @param lease the one that the replicas compete for
 */
record LeaseBlock(Api api, ObjectRef lease) {
    /** Empty if there is no namespace, and so no replica that could lead. */
    Plan put() {
        ObjectNode held = lease.skeleton();
        held.putObject("spec").put("holderIdentity", Leadership.WOUND_DOWN);
        String reason = "stop the replicas from writing";
        Optional<ObjectNode> stored = api.find(lease);
        if (stored.isEmpty()) {
            boolean namespaceLives = api.find(ResourceType.NAMESPACE.named(lease.namespace()))
                    .filter(namespace -> !namespace.path("metadata").has("deletionTimestamp"))
                    .isPresent();
            return namespaceLives ? Plan.of(new Step.Create(lease, held, reason)) : Plan.EMPTY;
        }
        // With no resourceVersion, so that it wins against the leader's renewals.
        return inPlace(stored.get())
                ? Plan.EMPTY
                : Plan.of(new Step.Patch(lease, "", Precondition.uid(""), held, reason));
    }

    /** How long the last holder may go on writing without having seen this. */
    Duration grace() {
        return api.find(lease)
                .map(stored -> Leadership.renewDeadline(Duration.ofSeconds(
                        stored.at("/spec/leaseDurationSeconds").asLong())))
                .orElse(Duration.ZERO);
    }

    Plan lift(String reason) {
        return api.find(lease)
                .filter(LeaseBlock::inPlace)
                .map(stored -> Plan.of(new Step.Delete(lease, Precondition.of(stored), reason)))
                .orElse(Plan.EMPTY);
    }

    private static boolean inPlace(ObjectNode lease) {
        return lease.at("/spec/holderIdentity").asText().equals(Leadership.WOUND_DOWN);
    }
}
