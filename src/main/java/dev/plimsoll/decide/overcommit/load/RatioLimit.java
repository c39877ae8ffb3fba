package dev.plimsoll.decide.overcommit.load;

import com.google.common.base.CaseFormat;

/** What keeps a ratio from being higher. */
public enum RatioLimit {
    NO_CONFIG,
    CONFIGURED,
    LOAD,
    MAX_RATIO,
    NO_READINGS,
    NO_HISTORY,
    REALTIME_CAP,
    WAITING_TO_STEP_DOWN,
    BRAKE,
    NODE_NOT_READY,
    WEBHOOK_UNPROVEN,
    NO_OUTAGE_PROTECTION;

    /** Users see it in status, metrics and annotations. */
    private final String word = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());

    /** Whether a fall for this reason says nothing of the node's load, and so hits a whole pool at once and can wait. */
    public boolean fallsGradually() {
        return this == NO_CONFIG || this == CONFIGURED || this == MAX_RATIO || this == NO_READINGS;
    }

    @Override
    public String toString() {
        return word;
    }
}
