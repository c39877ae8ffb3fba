package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.ResourceType;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Group("plimsoll.dev")
@Version("v1alpha1")
@JsonClassDescription("Defines node metrics as Prometheus queries, for policies to use by name.")
@AdditionalPrinterColumn(name = "URL", jsonPath = ".spec.prometheus.url")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class MetricSource extends CustomResource<MetricSource.Spec, MetricSource.Status> {
    public static final ResourceType TYPE =
            new ResourceType("plimsoll.dev", "v1alpha1", "MetricSource", "metricsources", false);

    @Override
    @JsonPropertyDescription("The server and its metrics.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("What the last refresh gave.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    public record Spec(
            @Required @JsonPropertyDescription("The server to ask.")
            Prometheus prometheus,

            @JsonPropertyDescription("The metrics that it provides. Leave it out for a source of history alone.")
            @Nullable
            List<Definition> metrics,

            @JsonPropertyDescription("How the workloads' past week is loaded from cAdvisor's series on this server.")
            @Nullable
            History history) {
        public List<Definition> definitions() {
            return metrics == null ? List.of() : metrics;
        }
    }

    @RegisterForReflection
    public record History(
            @JsonPropertyDescription("False if the week must not be loaded from here. Default: true.") @Nullable
            Boolean enabled,

            @JsonPropertyDescription("The labels of this cluster's series, where the server holds several clusters.")
            @Nullable
            Map<String, String> matchLabels) {}

    @RegisterForReflection
    public record Prometheus(
            @Required
            @Pattern("^https?://")
            @JsonPropertyDescription("The base URL of a Prometheus-compatible HTTP API, with its path prefix.")
            String url,

            @JsonPropertyDescription(
                    "A Secret with token, or username and password; ca.crt; tls.crt and tls.key; and header.NAME. It must be in Plimsoll's namespace and be labelled plimsoll.dev/metric-source.")
            @Nullable
            String secretName,

            @JsonPropertyDescription("Headers for every call, such as X-Scope-OrgID. Secret ones belong in the Secret.")
            @Nullable
            Map<String, String> headers,

            @JsonPropertyDescription("Query parameters for every call, such as partial_response.") @Nullable
            Map<String, String> parameters) {}

    @RegisterForReflection
    public record Definition(
            @Required @Pattern("^[a-zA-Z0-9_-]+$") @JsonPropertyDescription("The name that rules use.")
            String name,

            @Required @JsonPropertyDescription("PromQL that gives one series for each node.")
            String query,

            @JsonPropertyDescription(
                    "The label with the node's name or address, with or without a port. Default: node, then instance.")
            @Nullable
            String nodeLabel,

            @JsonPropertyDescription(
                    "PromQL that gives each node's sample time in Unix seconds. Without it the metric may filter, score and label, but not evict or raise a ratio.")
            @Nullable
            String timestampQuery,

            @JsonPropertyDescription("The expected rise for each pod placed since the reading.") @Nullable
            Double perPod) {
        public boolean dated() {
            return timestampQuery != null && !timestampQuery.isBlank();
        }
    }

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription("The generation of the spec that this describes.")
            long observedGeneration,

            @JsonPropertyDescription(
                    "Ready is True while every metric refreshes and has fresh readings. HistoryLoaded is there while a history is kept.")
            List<Condition> conditions,

            @JsonPropertyDescription("Each metric's state.") List<MetricStatus> metrics) {}

    @RegisterForReflection
    public record MetricStatus(
            @JsonPropertyDescription("The metric's name.") String name,

            @JsonPropertyDescription("How many nodes have a fresh reading.")
            int freshNodes,

            @JsonPropertyDescription("How many nodes have only an expired reading.")
            int expiredNodes,

            @JsonPropertyDescription("Failures, and series that could not be used.")
            List<String> problems) {}
}
