package dev.plimsoll.feature.evaluation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.runtime.write.Finalizers;
import dev.plimsoll.runtime.write.Plan;

/**
 * A policy as the cluster holds it, without its spec, which is read only while it is compiled.
 *
 * @param revision changes with whatever can change its result
 * @param user the tenant to list objects as; empty for none
 */
public record PolicyMetadata(
        PolicyKey id,
        String uid,
        String revision,

        String user,
        boolean deployedBySveltos,
        boolean brake,
        boolean terminating,
        Finalizers finalizers) {
    private static final String BRAKE_LABEL = "plimsoll.dev/brake";
    public static final String TENANT_NAMESPACE = "projectsveltos";

    public static PolicyMetadata of(PolicyKind kind, JsonNode object) {
        JsonNode metadata = object.path("metadata");
        JsonNode labels = metadata.path("labels");
        String account = labels.path("projectsveltos.io/serviceaccount-name").asText();
        String tenant = account.isEmpty() || kind == PolicyKind.CLASSIFIER
                ? ""
                : labels.path("projectsveltos.io/serviceaccount-namespace").asText() + "--" + account;
        return new PolicyMetadata(
                new PolicyKey(kind, metadata.path("name").asText()),
                metadata.path("uid").asText(),
                metadata.path("uid").asText() + "/"
                        + metadata.path("generation").asLong() + (tenant.isEmpty() ? "" : "/" + tenant),
                tenant.isEmpty() ? "" : "system:serviceaccount:" + TENANT_NAMESPACE + ":" + tenant,
                metadata.path("annotations").has("projectsveltos.io/deployed-by-sveltos"),
                kind == PolicyKind.HEALTH_CHECK
                        && labels.path(BRAKE_LABEL).asText().equals("true"),
                metadata.hasNonNull("deletionTimestamp"),
                Finalizers.of(kind.type(), object));
    }

    /** Adds or removes the finalizer that keeps it until its report has gone. */
    public Plan finalizer(boolean wanted) {
        return finalizers.set(id.kind().finalizer(), wanted);
    }
}
