package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.result.ObjectId;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One policy, and so also its report. */
public record PolicyKey(PolicyKind kind, String name) implements Comparable<PolicyKey> {
    private static final int LONGEST_LABEL = 63;

    public ObjectRef ref() {
        return kind.type().named(name);
    }

    public ObjectRef reportIn(String namespace) {
        return kind.reportType().named(namespace, name);
    }

    /** The label that names the policy; none if the name is too long to be a label's value. */
    public Map<String, String> reportLabels() {
        return name.length() > LONGEST_LABEL ? Map.of() : Map.of(kind.nameLabel(), name);
    }

    /** What the report of a policy that has never had a result says. It must not read as healthy, or as a match. */
    public PolicyResult noResult() {
        ObjectNode fields = Json.object();
        if (kind == PolicyKind.CLASSIFIER) {
            fields.put("match", false);
        } else if (kind == PolicyKind.HEALTH_CHECK) {
            fields.putArray("resourceStatuses")
                    .addObject()
                    .put("healthStatus", "Degraded")
                    .put("message", "the check cannot be evaluated; see status.agentFailureMessage")
                    .set("objectRef", new ObjectId(kind.type().apiVersion(), kind.toString(), "", name).reference());
        }
        return new PolicyResult(fields.toString(), "no result", false, List.of(), false);
    }

    /** The local report of a result, with no status. */
    public ObjectNode report(String namespace, PolicyResult result) {
        ObjectNode report = reportIn(namespace).skeleton();
        reportLabels().forEach(report.withObject("/metadata/labels")::put);
        report.putObject("spec")
                .put("clusterNamespace", "")
                .put("clusterName", "")
                .put("clusterType", "")
                .put(kind.nameField(), name)
                .setAll(result.fields());
        return report;
    }

    @Override
    public int compareTo(PolicyKey other) {
        return Comparator.comparing(PolicyKey::kind)
                .thenComparing(PolicyKey::name)
                .compare(this, other);
    }

    @Override
    public String toString() {
        return kind + " " + name;
    }
}
