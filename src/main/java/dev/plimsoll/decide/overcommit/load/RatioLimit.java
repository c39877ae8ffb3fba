package dev.plimsoll.decide.overcommit.load;

/** What keeps a ratio from being higher. */
public enum RatioLimit {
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

    RatioLimit(String word) {
        this.word = word;
    }

    /** Whether a fall for this reason says nothing of the node's load, and so hits a whole pool at once and can wait. */
    public boolean fallsGradually() {
        return this == NO_CONFIG || this == CONFIGURED || this == MAX_RATIO || this == NO_READINGS;
    }

    @Override
    public String toString() {
        return word;
    }
}
