package dev.plimsoll.api.sveltos;

import io.quarkus.runtime.annotations.RegisterForReflection;

/** What a health script may say of an object, from best to worst. */
@RegisterForReflection
public enum Health {
    Healthy,
    Suspended,
    Progressing,
    Degraded
}
