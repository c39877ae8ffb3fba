package dev.plimsoll.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.plan.Change.Action;
import java.util.stream.Stream;

/** What earlier queries of the pass found out about the things that one object needs. */
record Prerequisites(Resource desired, Queried queried) {
    /** Whether its Namespace or CRD is yet to be created, so that the server cannot be asked about it. */
    boolean containerIsNew() {
        return Resource.containersOf(desired.ref()).stream()
                .anyMatch(container -> planned(GroupKind.identity(container), Action.CREATE));
    }

    /** Whether a refusal may only be for want of something that the pass writes first. */
    boolean mayExplain(Outcome refusal) {
        String definition =
                GroupKind.identity(ResourceType.CRD.named(desired.ref().type().qualifiedPlural()));
        if (planned(definition, Action.UPDATE)) {
            return true;
        }
        ApiException error = refusal.error();
        return error != null
                && (error.forbidden() || error.notFound())
                && references().anyMatch(identity -> planned(identity, Action.CREATE));
    }

    /** The objects that admission looks up. */
    private Stream<String> references() {
        JsonNode body = desired.body();
        String here = desired.ref().namespace() + "/";
        String roleKind = body.at("/roleRef/kind").asText();
        return Stream.of(
                "ServiceAccount " + here + body.at("/spec/serviceAccountName").asText("default"),
                "PriorityClass.scheduling.k8s.io "
                        + body.at("/spec/priorityClassName").asText(),
                "RuntimeClass.node.k8s.io " + body.at("/spec/runtimeClassName").asText(),
                roleKind + ".rbac.authorization.k8s.io " + (roleKind.equals("Role") ? here : "")
                        + body.at("/roleRef/name").asText());
    }

    private boolean planned(String identity, Action action) {
        return queried.find(identity, Change.class)
                .filter(change -> change.action() == action)
                .isPresent();
    }
}
