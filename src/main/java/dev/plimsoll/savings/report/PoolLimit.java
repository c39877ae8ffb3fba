package dev.plimsoll.savings.report;

import com.fasterxml.jackson.annotation.JsonValue;
import io.quarkus.runtime.annotations.RegisterForReflection;

/** What keeps a pool from running on fewer nodes. */
@RegisterForReflection
public enum PoolLimit {
    CPU("cpu", "CPU"),
    MEMORY("memory", "memory"),
    POD_COUNT("podCount", "pod count"),
    SPREAD("spread", "spread and placement rules"),
    PROTECTED("protected", "protected workloads"),
    UNMOVABLE("unmovable", "pods that cannot be moved"),
    AUTOSCALED("autoscaled", "autoscaled workloads"),
    MIN_NODES("minNodes", "the minimum pool size");

    private final String key;
    private final String words;

    PoolLimit(String key, String words) {
        this.key = key;
        this.words = words;
    }

    @JsonValue
    public String key() {
        return key;
    }

    String words() {
        return words;
    }
}
