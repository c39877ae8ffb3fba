package dev.plimsoll.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.explanation.RecentDecision;
import dev.plimsoll.model.text.Json;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventBudgetTest {
    private static final JsonNode HUGE =
            Json.object().put("message", "m".repeat(1 << 20)).put("reason", "r".repeat(1 << 20));

    @Test
    void littleIsKeptOfOneEvent() {
        assertThat(RecentDecision.of(HUGE).toString()).hasSizeLessThan(3000);
    }

    @Test
    void aFloodStopsAtTheLimitUntilEventsExpire() {
        EventBudget budget = new EventBudget(100_000);
        List<RecentDecision> kept = new ArrayList<>();
        for (int i = 0; i < 1000; i++) {
            RecentDecision decision = budget.admit(HUGE);
            if (decision != null) {
                budget.changed(null, decision);
                kept.add(decision);
            }
        }
        assertThat(kept).hasSizeBetween(15, 25);
        assertThat(budget.full()).isTrue();

        budget.changed(kept.get(0), null);
        assertThat(budget.admit(HUGE)).isNotNull();
    }
}
