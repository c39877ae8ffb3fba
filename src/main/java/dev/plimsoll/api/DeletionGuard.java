package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.LabelSelector;
import dev.plimsoll.model.meta.ResourceType;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Group("plimsoll.dev")
@Version("v1alpha1")
@JsonClassDescription("Delays the deletion or eviction of pods in its namespace while they report work in flight.")
@AdditionalPrinterColumn(name = "Pods", jsonPath = ".status.guardedPods", type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
        name = "Draining",
        jsonPath = ".status.drainingPods",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Max wait", jsonPath = ".spec.maxWait")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public final class DeletionGuard extends CustomResource<DeletionGuard.Spec, DeletionGuard.Status>
        implements Namespaced {
    public static final ResourceType TYPE =
            new ResourceType("plimsoll.dev", "v1alpha1", "DeletionGuard", "deletionguards", true);

    public static final String DEFAULT_SETTLE_FOR = "0s";
    public static final String DEFAULT_MAX_WAIT = "1h";
    public static final String METRIC_NAME = "^[a-zA-Z_:][a-zA-Z0-9_:]*$";
    public static final String PATH = "^/[!-~]*$";
    private static final String DURATION = "^(0|([0-9]+(\\.[0-9]+)?(ms|s|m|h))+)$";

    @Override
    @Required
    @JsonPropertyDescription("Which pods to guard, how to ask them, and for how long.")
    public Spec getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("Whether the guard is in force, and over how many pods.")
    public Status getStatus() {
        return super.getStatus();
    }

    @RegisterForReflection
    @ValidationRule(
            value = "has(self.selector) || self.probe.format == 'Uniffle'",
            message = "selector is required; {} selects every pod in the namespace")
    public record Spec(
            @JsonPropertyDescription(
                    "The pods to guard. With format Uniffle it is optional, and narrows the shuffle servers.")
            @Nullable
            LabelSelector selector,

            @Required @JsonPropertyDescription("How a pod says how busy it is.") @Nullable
            Probe probe,

            @Default("Deny")
            @JsonPropertyDescription(
                    "What to do when the probe fails, the metric is absent or NaN, or Plimsoll does not answer.")
            @Nullable
            OnUnknown onUnknown,

            @Default(DEFAULT_SETTLE_FOR)
            @Pattern(DURATION)
            @JsonPropertyDescription("A zero counts only this long after the first attempt, such as 90s.")
            @Nullable
            String settleFor,

            @Default(DEFAULT_MAX_WAIT)
            @Pattern(DURATION)
            @JsonPropertyDescription(
                    "This long after the first attempt, deletion is allowed whatever the pod says. The cluster caps it, by default at 24h.")
            @Nullable
            String maxWait) {}

    @RegisterForReflection
    @ValidationRule(
            value = "self.format == 'Uniffle' || (has(self.port) && has(self.metric))",
            message = "port and metric are required with format Prometheus")
    public record Probe(
            @JsonPropertyDescription(
                    "A port number, or the name of a container port. Uniffle: from the pod's annotation.")
            @Nullable
            IntOrString port,

            @Pattern(PATH)
            @JsonPropertyDescription(
                    "The HTTP path, with a query if need be. Default: /metrics; Uniffle: /metrics/server.")
            @Nullable
            String path,

            @Default("Prometheus")
            @JsonPropertyDescription("Prometheus's text format, or a Uniffle shuffle server's JSON.")
            @Nullable
            Format format,

            @Pattern(METRIC_NAME)
            @JsonPropertyDescription(
                    "The metric that counts work in flight; its series are summed. Uniffle: app_num_with_node.")
            @Nullable
            String metric) {}

    @RegisterForReflection
    public enum Format {
        @JsonProperty("Prometheus")
        PROMETHEUS,
        @JsonProperty("Uniffle")
        UNIFFLE
    }

    @RegisterForReflection
    public enum OnUnknown {
        @JsonProperty("Deny")
        DENY,
        @JsonProperty("Allow")
        ALLOW
    }

    @RegisterForReflection
    public record Status(
            @JsonPropertyDescription("The generation of the spec that this describes.")
            long observedGeneration,

            @JsonPropertyDescription(
                    "Ready is True while the guard is in force. MaxWaitCapped is present if maxWait is above the limit.")
            List<Condition> conditions,

            @JsonPropertyDescription("How many running pods the guard selects.")
            int guardedPods,

            @JsonPropertyDescription("How many of them are marked as draining.")
            int drainingPods) {}
}
