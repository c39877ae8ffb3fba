package dev.plimsoll.applyset.verbs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Precondition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells how Jobs ended, also those that {@code ttlSecondsAfterFinished} removed between two looks. Being gone says
 * nothing, as a failed Job is removed too, so the API server is asked for the events since the last look.
 */
public final class JobHistory {
    private static final ResourceType JOB = new ResourceType("batch", "v1", "Job", "jobs", true);

    private final Api api;
    private final String start;
    private final Map<ObjectRef, String> lastLook = new HashMap<>();

    /** @param start a resourceVersion from before any of the Jobs could have gone, or empty if there is none */
    JobHistory(Api api, String start) {
        this.api = api;
        this.start = start;
    }

    /** Call it before the manifests are planned. */
    public static JobHistory from(Api api, String namespace, List<Manifest> manifests) {
        boolean any = manifests.stream()
                .anyMatch(manifest ->
                        manifest.group().equals(JOB.group()) && manifest.kind().equals(JOB.kind()));
        return new JobHistory(
                api,
                any ? Precondition.of(api.get(JOB.path(namespace) + "?limit=1")).resourceVersion() : "");
    }

    static boolean covers(ObjectRef ref) {
        return ref.type().equals(JOB);
    }

    Readiness readiness(ObjectRef job) {
        // Unlike the Job's own resourceVersion, a list's is recent enough to watch from.
        JsonNode list =
                api.get(JOB.path(job.namespace()) + Api.query(Map.of("fieldSelector", "metadata.name=" + job.name())));
        if (list.path("items").isEmpty()) {
            return ofRemoved(job);
        }
        lastLook.put(job, Precondition.of(list).resourceVersion());
        return Readiness.of(JOB, list.at("/items/0"));
    }

    private Readiness ofRemoved(ObjectRef job) {
        String since = lastLook.getOrDefault(job, start);
        JsonNode last;
        try {
            List<JsonNode> events = since.isEmpty() ? List.of() : api.eventsSince(job, since);
            last = events.isEmpty() ? MissingNode.getInstance() : events.get(events.size() - 1);
        } catch (ApiException e) {
            if (!e.forbidden()) {
                throw e;
            }
            return failed("it is gone, and reading its result needs the right to watch Jobs");
        }
        return switch (last.path("type").asText()) {
            case "DELETED" -> {
                Readiness ended = Readiness.of(JOB, last.path("object"));
                yield ended.state() == Readiness.State.WAITING ? failed("it was deleted before it finished") : ended;
            }
            case "ERROR" -> failed("it is gone, and the API server no longer has its result");
            // The watch may lag behind the list.
            default -> Readiness.waiting("it does not exist");
        };
    }

    private static Readiness failed(String why) {
        return new Readiness(Readiness.State.FAILED, why);
    }
}
