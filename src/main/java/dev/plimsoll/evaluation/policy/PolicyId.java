package dev.plimsoll.evaluation.policy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.ObjectRef;
import java.util.Comparator;
import java.util.Map;

/** One policy, and so also its report. */
public record PolicyId(PolicyKind kind, String name) implements Comparable<PolicyId> {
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

    /** The local report of a result, with no status. */
    public ObjectNode report(String namespace, Result result) {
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
    public int compareTo(PolicyId other) {
        return Comparator.comparing(PolicyId::kind)
                .thenComparing(PolicyId::name)
                .compare(this, other);
    }

    @Override
    public String toString() {
        return kind + " " + name;
    }
}
