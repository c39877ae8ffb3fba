package dev.plimsoll.api.sveltos;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** How far a report is on its way to a management cluster. */
@RegisterForReflection
public enum Phase {
    WaitingForDelivery,
    Delivering,
    Processed
}
