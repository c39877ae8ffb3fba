package dev.plimsoll.feature.evaluation.policy;

import dev.plimsoll.model.meta.ResourceType;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The three kinds of policy, and the names that upstream gives to each one's report. */
public enum PolicyKind {
    CLASSIFIER("Classifier", "ClassifierReport", "classifierName", "classifierfinalizer", "classifier"),
    HEALTH_CHECK("HealthCheck", "HealthCheckReport", "healthCheckName", "healthcheck.finalizer", "healthcheckreport"),
    EVENT_SOURCE("EventSource", "EventReport", "eventSourceName", "eventsource.finalizer", "eventreport");

    public static final String GROUP = "lib.projectsveltos.io";
    private static final String DOMAIN = ".projectsveltos.io";

    private final String kind;
    private final String reportKind;
    private final String nameField;
    private final String finalizer;
    private final String reportPrefix;

    PolicyKind(String kind, String reportKind, String nameField, String finalizer, String reportPrefix) {
        this.kind = kind;
        this.reportKind = reportKind;
        this.nameField = nameField;
        this.finalizer = finalizer;
        this.reportPrefix = reportPrefix;
    }

    public static Optional<PolicyKind> of(String group, String kind) {
        return Arrays.stream(values())
                .filter(known -> group.equals(GROUP) && known.kind.equals(kind))
                .findFirst();
    }

    /** Any kind in Sveltos's group. */
    public static ResourceType sveltosType(String kind, boolean namespaced) {
        return new ResourceType(GROUP, "v1beta1", kind, kind.toLowerCase(Locale.ROOT) + "s", namespaced);
    }

    public ResourceType type() {
        return sveltosType(kind, false);
    }

    public ResourceType reportType() {
        return sveltosType(reportKind, true);
    }

    /** The field of a report's spec that names its policy. */
    public String nameField() {
        return nameField;
    }

    /** The label of a report that names its policy. */
    public String nameLabel() {
        return "projectsveltos.io/" + kind.toLowerCase(Locale.ROOT) + "-name";
    }

    public String finalizer() {
        return finalizer + DOMAIN;
    }

    /** Plimsoll never adds it, but another agent may have. */
    public String reportFinalizer() {
        return reportPrefix + ".finalizer" + DOMAIN;
    }

    /** The prefix of the labels on a report's copy in a management cluster. */
    public String copyLabelPrefix() {
        return reportPrefix + DOMAIN + "/";
    }

    /** Whether a report becomes Processed when it is sent, and must be so before it may go. */
    public boolean tracksDelivery() {
        return this != CLASSIFIER;
    }

    @Override
    public String toString() {
        return kind;
    }
}
