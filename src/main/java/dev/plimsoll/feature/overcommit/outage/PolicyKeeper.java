package dev.plimsoll.feature.overcommit.outage;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.InstalledOwner;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps one {@link SizePolicy} registered while it is needed, where the cluster serves its kind. */
final class PolicyKeeper {
    private static final Duration REDISCOVER_AFTER = Duration.ofMinutes(1);

    private final SizePolicy policy;
    private final Api api;
    private final Watches watches;
    private final Runnable wake;
    private final Map<ObjectRef, Watch<ObjectNode>> watched = new LinkedHashMap<>();
    private Instant discoverAt = Instant.MIN;

    PolicyKeeper(SizePolicy policy, Api api, Watches watches, Runnable wake) {
        this.policy = policy;
        this.api = api;
        this.watches = watches;
        this.wake = wake;
    }

    /** {@code owners} make the objects go when Plimsoll's manifests are deleted. */
    Plan plan(boolean needed, ArrayNode owners, Instant now) {
        if (!synced() && now.isAfter(discoverAt)) {
            follow(policy.served(api));
            discoverAt = now.plus(REDISCOVER_AFTER);
        }
        if (!synced()) {
            return Plan.EMPTY;
        }
        List<Plan> plans = new ArrayList<>();
        watched.forEach((ref, watch) -> {
            Optional<ObjectNode> stored = watch.get(SizePolicy.NAME);
            plans.add(needed ? register(ref, stored, owners) : remove(ref, stored));
        });
        return Plan.concat(plans);
    }

    /** Why the policy cannot be read, if so. */
    Optional<String> problem() {
        return watched.values().stream()
                .map(Watch::problem)
                .filter(problem -> !problem.isEmpty())
                .findFirst();
    }

    static Plan remove(ObjectRef ref, Optional<ObjectNode> stored) {
        return stored.map(object ->
                        Plan.of(new Step.Delete(ref, Precondition.of(object), "no node is to be kept inflated")))
                .orElse(Plan.EMPTY);
    }

    private Plan register(ObjectRef ref, Optional<ObjectNode> stored, ArrayNode owners) {
        ObjectNode spec = policy.spec(ref);
        if (stored.filter(object -> Json.same(object.path("spec"), spec) && InstalledOwner.owns(owners, object))
                .isPresent()) {
            return Plan.EMPTY;
        }
        ObjectNode fields = ref.skeleton()
                .set(
                        "spec",
                        stored.map(object -> Json.mergePatch(object.path("spec"), spec))
                                .orElse(spec));
        fields.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "plimsoll");
        return Plan.of(InstalledOwner.write(ref, stored, fields, owners, "keep nodes inflated while no replica runs"));
    }

    private boolean synced() {
        return !watched.isEmpty() && watched.values().stream().allMatch(watch -> watch.state() == Watch.State.SYNCED);
    }

    private void follow(List<ObjectRef> served) {
        if (Set.copyOf(served).equals(watched.keySet())) {
            return;
        }
        watched.values().forEach(Watch::close);
        watched.clear();
        served.forEach(ref -> watched.put(
                ref,
                watches.<ObjectNode>watch(ref.type(), Watches.Scope.only(ref), object -> object)
                        .onChange(wake)));
    }
}
