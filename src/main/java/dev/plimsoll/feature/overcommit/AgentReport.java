package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.model.text.Ratios;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What Katalyst's node agent says of a node, in its CustomNodeResource.
 *
 * @param caps the realtime ratios, as they were written
 * @param writtenAt the object's last change, which is the only sign that the agent lives
 */
record AgentReport(Map<ResourceName, String> caps, long guaranteedMillis, Instant writtenAt) {
    static final ResourceType TYPE = new ResourceType(
            "node.katalyst.kubewharf.io", "v1alpha1", "CustomNodeResource", "customnoderesources", false);
    static final AgentReport NONE = new AgentReport(Map.of(), 0, Instant.EPOCH);

    static AgentReport of(JsonNode object) {
        Map<String, String> annotations = Json.strings(object.at("/metadata/annotations"));
        boolean pins = "static".equals(annotations.get(SizeField.KATALYST + "overcommit_cpu_manager"));
        Instant writtenAt = Stream.concat(
                        Stream.of(object.at("/metadata/creationTimestamp")),
                        object.at("/metadata/managedFields").valueStream().map(entry -> entry.path("time")))
                .filter(JsonNode::isTextual)
                .map(time -> Instant.parse(time.asText()))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        return new AgentReport(
                caps(annotations, resource -> RatioAnnotations.of(resource).configured()),
                pins ? Math.max(0, Quantities.millis(annotations.get(SizeField.KATALYST + "guaranteed_cpus"))) : 0,
                writtenAt);
    }

    /** What the node last recorded of its agent, for when the agent's object cannot be read. */
    static AgentReport recordedOn(NodeInfo node, Instant now) {
        return new AgentReport(
                caps(
                        node.annotations(),
                        resource -> RatioAnnotations.of(resource).realtime()),
                SizeRecord.guaranteedMillis(node),
                now);
    }

    private static Map<ResourceName, String> caps(Map<String, String> annotations, Function<ResourceName, String> key) {
        Map<ResourceName, String> caps = new EnumMap<>(ResourceName.class);
        for (ResourceName resource : ResourceName.values()) {
            String text = annotations.getOrDefault(key.apply(resource), "");
            Ratios.parse(text).ifPresent(readable -> caps.put(resource, text));
        }
        return caps;
    }

    /**
     * Without the caps that have expired. A live agent also writes nothing while its ratio stays at 1, so a cap that is in
     * force outlasts its age for as long as the node is {@code busy}.
     */
    AgentReport unexpired(NodeInfo node, Instant oldest, Predicate<ResourceName> busy) {
        if (!writtenAt.isBefore(oldest)) {
            return this;
        }
        Map<ResourceName, String> kept = Map.copyOf(Maps.filterKeys(
                caps,
                resource -> node.annotations()
                                .containsKey(RatioAnnotations.of(resource).realtime())
                        && busy.test(resource)));
        return new AgentReport(kept, guaranteedMillis, writtenAt);
    }
}
