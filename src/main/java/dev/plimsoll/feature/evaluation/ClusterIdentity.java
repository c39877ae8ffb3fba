package dev.plimsoll.feature.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import java.util.Locale;
import java.util.Optional;

/** How a management cluster knows this one. */
public record ClusterIdentity(String namespace, String name, String type) {
    public String lowerType() {
        return type.toLowerCase(Locale.ROOT);
    }

    public ObjectRef copyRef(PolicyKey id) {
        return id.kind().reportType().named(namespace, lowerType() + "--" + id.name() + "--" + name);
    }

    /** Makes the management cluster's copy, if there is one, say all that the local report does. */
    public Plan copy(PolicyKey id, JsonNode local, Optional<ObjectNode> existing) {
        ObjectRef ref = copyRef(id);
        ObjectNode copy = existing.map(ObjectNode::deepCopy).orElseGet(ref::skeleton);
        ObjectNode labels = copy.withObjectProperty("metadata").putObject("labels");
        id.reportLabels().forEach(labels::put);
        labels.put(id.kind().copyLabelPrefix() + "cluster-name", name)
                .put(id.kind().copyLabelPrefix() + "cluster-type", lowerType());
        copy.set("spec", local.path("spec").deepCopy());
        copy.withObjectProperty("spec")
                .put("clusterNamespace", namespace)
                .put("clusterName", name)
                .put("clusterType", type);
        String reason = "copy it to the management cluster";
        if (existing.isEmpty()) {
            return Plan.of(new Step.Create(ref, copy, reason));
        }
        return Json.same(existing.get(), copy) ? Plan.EMPTY : Plan.of(new Step.Replace(ref, copy, reason));
    }
}
