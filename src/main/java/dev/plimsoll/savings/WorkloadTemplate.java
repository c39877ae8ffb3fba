package dev.plimsoll.savings;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.meta.ResourceType;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a patch must know of a workload's manifest. Its pods may have more containers, which a webhook adds.
 *
 * @param lists for each container, whether it is under {@code containers} or {@code initContainers}
 * @param whyNoPatch or empty
 */
record WorkloadTemplate(Workload workload, String apiVersion, Map<String, String> lists, String whyNoPatch) {
    /** A Job's template cannot be changed. */
    static final Map<String, ResourceType> KINDS = Stream.of(
                    new ResourceType("apps", "v1", "Deployment", "deployments", true),
                    new ResourceType("apps", "v1", "StatefulSet", "statefulsets", true),
                    new ResourceType("apps", "v1", "DaemonSet", "daemonsets", true),
                    new ResourceType("batch", "v1", "CronJob", "cronjobs", true))
            .collect(toMap(ResourceType::kind, type -> type));

    static WorkloadTemplate of(JsonNode object) {
        String kind = object.path("kind").asText();
        JsonNode spec = object.at(podSpec(kind));
        Map<String, String> lists = new HashMap<>();
        for (String list : new String[] {"containers", "initContainers"}) {
            spec.path(list)
                    .forEach(container -> lists.put(container.path("name").asText(), list));
        }
        boolean controlled = object.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(owner -> owner.path("controller").asBoolean());
        return new WorkloadTemplate(
                new Workload(
                        kind,
                        object.at("/metadata/namespace").asText(),
                        object.at("/metadata/name").asText()),
                object.path("apiVersion").asText(),
                Map.copyOf(lists),
                controlled
                        ? "an operator writes it"
                        : spec.has("resources") ? "it sets resources for the pod as a whole" : "");
    }

    /** As a JSON pointer. */
    static String podSpec(String kind) {
        return (kind.equals("CronJob") ? "/spec/jobTemplate" : "") + "/spec/template/spec";
    }
}
