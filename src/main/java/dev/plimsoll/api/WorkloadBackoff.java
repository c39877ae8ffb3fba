package dev.plimsoll.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.time.Instant;
import java.util.Objects;

/** What a workload's past moves count against it. It is kept apart from the moves, of which only the latest are listed. */
@RegisterForReflection
public record WorkloadBackoff(
        @JsonPropertyDescription("The workload, as Kind namespace/name.")
        String workload,

        @JsonPropertyDescription("Until when it is left alone, in RFC 3339. This may have passed.")
        String until,

        @JsonPropertyDescription("How many back-offs it has had. Each doubles the next.")
        int failures,

        @JsonPropertyDescription("How many of its moves in a row brought no relief.")
        int movesWithoutRelief) {

    public Instant end() {
        return Instant.parse(until);
    }

    /** Status can be edited by hand. */
    public boolean wellFormed() {
        return Objects.nonNull(workload) && Move.isTime(until) && failures >= 0;
    }
}
