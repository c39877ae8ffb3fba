package dev.plimsoll.api.sveltos;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;

/** What the three kinds of report share. They only give the CRDs their schema: reports are read and written as trees. */
@AdditionalPrinterColumn(name = "Phase", jsonPath = ".status.phase")
@AdditionalPrinterColumn(name = "Failure", jsonPath = ".status.agentFailureMessage")
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
public abstract class SveltosReport<S, T> extends CustomResource<S, T> implements Namespaced {
    static final String NAMESPACE = "The cluster's namespace in the management cluster; empty in a local report.";
    static final String NAME = "The cluster's name in the management cluster; empty in a local report.";
    static final String TYPE = "Capi or Sveltos; empty in a local report.";
    static final String PHASE =
            "WaitingForDelivery after each change, and Processed once a management cluster has it. Absent where none collects reports.";
    static final String FAILURE =
            "Why the policy cannot be evaluated now. While it is set, spec is the last result, if there was one.";

    /** How far a report is on its way to a management cluster. */
    public enum Phase {
        WaitingForDelivery,
        Delivering,
        Processed
    }

    @Override
    @JsonPropertyDescription("The result.")
    public S getSpec() {
        return super.getSpec();
    }

    @Override
    @JsonPropertyDescription("Delivery, and any failure to evaluate.")
    public T getStatus() {
        return super.getStatus();
    }
}
