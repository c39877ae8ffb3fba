package dev.plimsoll.overcommit;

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
    BRAKE("Brake"),
    NOT_READY("NodeNotReady"),
    WEBHOOK_UNPROVEN("WebhookUnproven"),
    NO_OUTAGE_PROTECTION("NoOutageProtection");

    private final String word;

    Limit(String word) {
        this.word = word;
    }

    @JsonValue
    @Override
    public String toString() {
        return word;
    }
}
