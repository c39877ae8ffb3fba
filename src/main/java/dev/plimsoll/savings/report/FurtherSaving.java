package dev.plimsoll.savings.report;

import com.fasterxml.jackson.annotation.JsonValue;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** What would be needed, and saved in all, if the workloads' owners made a change. */
@RegisterForReflection
public record FurtherSaving(
        Remedy change, int nodesNeeded, @Nullable BigDecimal monthlySaving) {
    /** Each comes after those that it includes. */
    @RegisterForReflection
    public enum Remedy {
        OPT_IN("optIn", "Let pods with local storage, and single replicas, be moved (annotate them safe-to-evict)"),
        PATCHES("patches", "Give autoscalers absolute targets in place of percentages (--patches writes them)"),
        BOTH(
                "optInAndPatches",
                "Let pods with local storage, and single replicas, be moved, and give autoscalers absolute targets");

        private final String key;
        private final String words;

        Remedy(String key, String words) {
            this.key = key;
            this.words = words;
        }

        @JsonValue
        public String key() {
            return key;
        }

        public boolean includes(Remedy other) {
            return this == other || this == BOTH;
        }

        String words() {
            return words;
        }
    }
}
