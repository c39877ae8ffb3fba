package dev.plimsoll.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kube.Discovery;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/**
 * Follows pods' owners up to their top controller, such as a Job's CronJob or a ReplicaSet's Rollout. It asks for each
 * owner once, and remembers it while it has pods. An owner that may not be read is its own top. For one thread.
 */
public final class TopControllers {
    /** An operator may own several of these that have nothing in common, so the search ends at them. */
    private static final Set<String> TOP_KINDS = Set.of("Deployment", "StatefulSet", "DaemonSet", "CronJob", "Node");

    private static final Map<String, ResourceType> BUILT_IN = Map.of(
            "Job", new ResourceType("batch", "v1", "Job", "jobs", true),
            "ReplicaSet", new ResourceType("apps", "v1", "ReplicaSet", "replicasets", true));

    /** Owner references can form a ring. */
    private static final int DEEPEST = 4;

    private final Api api;
    private final Map<Workload, Workload> known = new HashMap<>();
    private final Map<String, Optional<ResourceType>> types = new HashMap<>();

    public TopControllers(Api api) {
        this.api = api;
    }

    /** For {@link UsageHistory#withTopControllers}. */
    public Map<Workload, Workload> of(Collection<PodInfo> pods) {
        return of(pods, Integer.MAX_VALUE);
    }

    /** Leaves those that it does not reach to the next call. Namespaces take turns, so that none can starve another. */
    Map<Workload, Workload> of(Collection<PodInfo> pods, int mostLookups) {
        Set<Workload> present = new HashSet<>();
        Map<String, Queue<PodInfo>> unknown = new HashMap<>();
        for (PodInfo pod : pods) {
            pod.workload()
                    .filter(own -> !TOP_KINDS.contains(own.kind()) && present.add(own) && !known.containsKey(own))
                    .ifPresent(own -> unknown.computeIfAbsent(own.namespace(), any -> new ArrayDeque<>())
                            .add(pod));
        }
        known.keySet().retainAll(present);
        types.clear();
        Queue<Queue<PodInfo>> turns = new ArrayDeque<>(unknown.values());
        for (int lookups = 0; lookups < mostLookups && !turns.isEmpty(); lookups++) {
            Queue<PodInfo> turn = turns.remove();
            PodInfo pod = turn.remove();
            known.put(pod.workload().orElseThrow(), topOf(pod));
            if (!turn.isEmpty()) {
                turns.add(turn);
            }
        }
        return Map.copyOf(Maps.filterEntries(known, entry -> !entry.getKey().equals(entry.getValue())));
    }

    /** Whether it is known under which workload the pod's use belongs. */
    boolean resolved(PodInfo pod) {
        return pod.workload()
                .map(own -> TOP_KINDS.contains(own.kind()) || known.containsKey(own))
                .orElse(true);
    }

    private Workload topOf(PodInfo pod) {
        Workload top = pod.workload().orElseThrow();
        // What is kept of a pod lacks its owner's API group.
        Optional<ResourceType> type = Optional.ofNullable(BUILT_IN.get(top.kind()))
                .or(() -> controllerOf(pod.ref()).flatMap(this::typeOf));
        for (int depth = 0; depth < DEEPEST && type.isPresent(); depth++) {
            Optional<JsonNode> owner = controllerOf(type.get().named(top.namespace(), top.name()));
            if (owner.isEmpty()) {
                break;
            }
            top = new Workload(
                    owner.get().path("kind").asText(),
                    top.namespace(),
                    owner.get().path("name").asText());
            type = TOP_KINDS.contains(top.kind()) ? Optional.empty() : typeOf(owner.get());
        }
        return top;
    }

    /** Only custom kinds and the two built-in owners: a pod's author writes the reference, and could name a Secret. */
    private Optional<ResourceType> typeOf(JsonNode reference) {
        String apiVersion = reference.path("apiVersion").asText();
        String kind = reference.path("kind").asText();
        ResourceType builtIn = BUILT_IN.get(kind);
        if (builtIn != null && builtIn.apiVersion().equals(apiVersion)) {
            return Optional.of(builtIn);
        }
        return apiVersion.contains(".")
                ? types.computeIfAbsent(apiVersion + " " + kind, any -> served(apiVersion, kind))
                : Optional.empty();
    }

    private Optional<ResourceType> served(String apiVersion, String kind) {
        try {
            return new Discovery(api).find(apiVersion, kind).filter(ResourceType::namespaced);
        } catch (ApiException broken) {
            return Optional.empty();
        }
    }

    private Optional<JsonNode> controllerOf(ObjectRef ref) {
        if (ref.name().contains("/") || ref.name().contains("%") || ref.name().startsWith(".")) {
            return Optional.empty();
        }
        try {
            return api.find(ref).stream()
                    .flatMap(object -> object.at("/metadata/ownerReferences").valueStream())
                    .filter(owner -> owner.path("controller").asBoolean())
                    .findFirst();
        } catch (ApiException e) {
            // A passing failure must not be remembered as an answer, and a custom kind's must not stop the others.
            if (BUILT_IN.containsValue(ref.type()) && (e.code() == 0 || e.code() == 429 || e.code() >= 500)) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
