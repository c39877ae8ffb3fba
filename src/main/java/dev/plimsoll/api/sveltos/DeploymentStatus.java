package dev.plimsoll.api.sveltos;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** How far Sveltos's management side is with deploying a Classifier. */
@RegisterForReflection
public enum DeploymentStatus {
    Provisioning,
    Provisioned,
    Failed,
    FailedNonRetriable,
    Removing,
    Removed
}
