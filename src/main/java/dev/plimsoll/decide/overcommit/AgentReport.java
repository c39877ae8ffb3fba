package dev.plimsoll.decide.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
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
import java.util.stream.Stream;

/**
 * What Katalyst's node agent says of a node, in its CustomNodeResource.
 *
 * @param caps the realtime ratios, as they were written
 * @param writtenAt the object's last change, which is the only sign that the agent lives
 */
public record AgentReport(Map<ResourceName, String> caps, long guaranteedMillis, Instant writtenAt) {
    public static final ResourceType TYPE = new ResourceType(
            "node.katalyst.kubewharf.io", "v1alpha1", "CustomNodeResource", "customnoderesources", false);
    private static final AgentReport NONE = new AgentReport(Map.of(), 0, Instant.EPOCH);

    public static AgentReport of(JsonNode object) {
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
                caps(annotations, RatioAnnotations::configured),
                pins ? Math.max(0, Quantities.millis(annotations.get(SizeField.KATALYST + "guaranteed_cpus"))) : 0,
                writtenAt);
    }

    /**
     * The node's report, without the caps that have expired. A live agent also writes nothing while its ratio stays at 1,
     * so a cap that is in force outlasts its age for as long as the node is busy.
     */
    static AgentReport inForce(NodeInfo node, ClusterSnapshot cluster, OvercommitInputs inputs) {
        Map<ResourceName, String> recorded = caps(node.annotations(), RatioAnnotations::realtime);
        if (inputs.agents() == null) {
            return new AgentReport(recorded, SizeRecord.guaranteedMillis(node), cluster.now());
        }
        AgentReport report = inputs.agents().getOrDefault(node.name(), NONE);
        if (report.caps.isEmpty()
                || !report.writtenAt.isBefore(
                        cluster.now().minus(inputs.timing().staleAfter()))) {
            return report;
        }
        Map<ResourceName, String> kept = Maps.filterKeys(
                report.caps, resource -> recorded.containsKey(resource) && busy(node, resource, cluster));
        return new AgentReport(Map.copyOf(kept), report.guaranteedMillis, report.writtenAt);
    }

    /** Until the first readings after a start are in, it may be. */
    private static boolean busy(NodeInfo node, ResourceName resource, ClusterSnapshot cluster) {
        return cluster.metric(resource.metric()).phase() == Metric.Phase.LOADING
                || cluster.reading(resource.metric(), node.name())
                        .filter(reading -> reading.approximate() >= resource.katalystTargetLoad())
                        .isPresent();
    }

    static boolean pinsCpus(NodeInfo node, OvercommitInputs inputs) {
        return inputs.agents() != null && inputs.agents().getOrDefault(node.name(), NONE).guaranteedMillis > 0;
    }

    private static Map<ResourceName, String> caps(
            Map<String, String> annotations, Function<RatioAnnotations, String> key) {
        Map<ResourceName, String> caps = new EnumMap<>(ResourceName.class);
        for (ResourceName resource : ResourceName.values()) {
            String text = annotations.getOrDefault(key.apply(RatioAnnotations.of(resource)), "");
            Ratios.parse(text).ifPresent(readable -> caps.put(resource, text));
        }
        return caps;
    }
}
