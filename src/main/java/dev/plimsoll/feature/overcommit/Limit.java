package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.annotation.JsonValue;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** What keeps a ratio from being higher. */
@RegisterForReflection
public enum Limit {
    NO_CONFIG("NoConfig"),
    CONFIGURED("Configured"),
    LOAD("Load"),
    MAX_RATIO("MaxRatio"),
    NO_READINGS("NoReadings"),
    REALTIME_CAP("RealtimeCap"),
    STEP_DOWN("WaitingToStepDown"),
    BRAKE("Brake"),
    NOT_READY("NodeNotReady"),
    WEBHOOK_UNPROVEN("WebhookUnproven"),
    NO_OUTAGE_PROTECTION("NoOutageProtection");

    private final String word;

    Limit(String word) {
        this.word = word;
    }

    /** Whether a fall for this reason says nothing of the node's load, and so hits a whole pool at once and can wait. */
    boolean fallsGradually() {
        return this == NO_CONFIG || this == CONFIGURED || this == MAX_RATIO || this == NO_READINGS;
    }

    @JsonValue
    @Override
    public String toString() {
        return word;
    }
}
