package dev.plimsoll.feature.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardFixtures;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.Json;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuardStoreTest {
    private static final Instant NOW = Instant.parse("2030-06-01T00:00:00Z");
    private static final Parsed<Guard> GUARD = GuardFixtures.stored("a", "g", GuardFixtures.PROBE);

    private final GuardStore store = new GuardStore("system");

    @BeforeEach
    void removeAGuard() {
        store.changed(null, GUARD, NOW);
        store.changed(GUARD, null, NOW);
    }

    @Test
    void aDeletedGuardLetsGoOnceItsDefinitionIsKnownToStand() {
        assertThat(store.index().in("a")).hasSize(1);
        assertThat(store.awaitingCause()).containsExactly(GUARD);
        store.recordCause(GUARD, definition("creationTimestamp", "2029-01-01T00:00:00Z"));
        assertThat(store.index().in("a")).isEmpty();
        assertThat(store.namespaces()).containsExactly("a");
        store.expire(NOW.plusSeconds(3));
        assertThat(store.namespaces()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({",", "deletionTimestamp, 2030-06-01T00:00:00Z", "creationTimestamp, 2030-06-01T00:00:01Z"})
    void oneThatWentWithItsDefinitionStaysForFiveMinutes(String field, String time) {
        store.recordCause(GUARD, field == null ? Optional.empty() : definition(field, time));
        store.expire(NOW.plusSeconds(299));
        assertThat(store.index().in("a")).hasSize(1);
        store.expire(NOW.plusSeconds(300));
        assertThat(store.index().in("a")).isEmpty();
    }

    @Test
    void aRestoredGuardReplacesTheKeptOne() {
        store.recordCause(GUARD, Optional.empty());
        Parsed<Guard> restored = GuardFixtures.stored("a", "g", GuardFixtures.PROBE + ", maxWait: 1m");
        store.changed(null, restored, NOW);
        assertThat(store.index().in("a")).containsExactly(restored.spec().orElseThrow());
    }

    private static Optional<ObjectNode> definition(String field, String time) {
        return Optional.of(Json.object().set("metadata", Json.object().put(field, time)));
    }
}
