package dev.plimsoll.feature.guard;

import static dev.plimsoll.decide.guard.GuardFixtures.PROBE;
import static dev.plimsoll.decide.guard.GuardFixtures.stored;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.admission.Reachability;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardIndex;
import dev.plimsoll.decide.guard.OutageRules;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.testing.Admin;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GuardStatusTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Reachability REACHABLE =
            new Reachability(Reachability.State.REACHABLE, "", "", Registration.mutating("g"));

    @Test
    void aMaxWaitAboveTheLimitIsCappedAndSaysSo() {
        Parsed<Guard> century = stored("a", "g", PROBE + ", maxWait: 876000h");
        assertThat(century.spec().orElseThrow().maxWait()).isEqualTo(Duration.ofDays(1));
        JsonNode status = status(century, List.of(century), "", true);
        assertThat(ready(status)).contains("True", "the Lease");
        assertThat(Admin.condition(status, "MaxWaitCapped").toString()).contains("--max-guard-wait", "24h");

        Parsed<Guard> day = stored("a", "g", PROBE + ", maxWait: 24h");
        assertThat(status(day, List.of(day), "", true).at("/status/conditions")).hasSize(1);
    }

    @Test
    void readyAwaitsTheRulesForAnOutage() {
        Parsed<Guard> strict = stored("a", "g", PROBE);
        assertThat(ready(status(strict, List.of(strict), "", false))).contains("WebhookPending");
        assertThat(ready(status(strict, List.of(strict), "forbidden", false)))
                .contains("False", "OutageRulesNotRegistered", "forbidden");
        Parsed<Guard> lenient = stored("a", "g", PROBE + ", onUnknown: Allow");
        assertThat(ready(status(lenient, List.of(lenient), "forbidden", false))).contains("Guarding");
    }

    @Test
    void guardsPastALimitSayWhich() {
        List<Parsed<Guard>> many = IntStream.rangeClosed(100, 200)
                .mapToObj(i -> stored("a", "g" + i, PROBE))
                .toList();
        assertThat(ready(status(many.get(99), many, "", true))).contains("Guarding");
        assertThat(ready(status(many.get(100), many, "", true))).contains("TooManyGuards");

        Parsed<Guard> huge = stored("a", "g", PROBE + ", settleFor: " + "1s".repeat(5000));
        assertThat(ready(status(huge, List.of(huge), "", true))).contains("Invalid", "spec: is longer than 8192");
    }

    @Test
    void oneNamespaceCannotCrowdAnotherOutOfTheOutageRules() {
        String large = "probe: {port: 1, metric: m}, selector: {matchLabels: {k: " + "v".repeat(7000) + "}}";
        List<Parsed<Guard>> all = IntStream.range(10, 41)
                .mapToObj(i -> i < 40 ? stored("greedy", "g" + i, large) : stored("modest", "newest", PROBE))
                .toList();
        OutageRules rules = GuardIndex.of(all, "system").outageRules();
        assertThat(rules.holds("oldObject").length()).isBetween(80_000, 100_000);
        assertThat(rules.leftOut()).hasSize(18).allMatch(key -> key.startsWith("greedy/"));
        assertThat(ready(status(all.get(29), all, "", true))).contains("False", "SelectorsTooLarge");
        assertThat(ready(status(all.get(30), all, "", true))).contains("Guarding");
    }

    @Test
    void aStopTurnsReadyUnknownOnceAndLeavesAFaultStanding() {
        Parsed<Guard> guard = stored("a", "g", PROBE);
        JsonNode running = status(guard, List.of(guard), "", true);
        JsonNode stopped = patch(GuardStatus.stopped(guard.object().deepCopy().setAll(Json.tree(running)), NOW));
        assertThat(ready(stopped)).contains("Unknown", "PlimsollStopped");
        for (JsonNode unchanged : List.of(stopped, status(guard, List.of(guard), "forbidden", true))) {
            assertThat(GuardStatus.stopped(Json.tree(unchanged), NOW).steps()).isEmpty();
        }
    }

    private static JsonNode status(Parsed<Guard> guard, List<Parsed<Guard>> all, String problem, boolean loaded) {
        return patch(Plan.status(new GuardStatus(GuardIndex.of(all, "system"), REACHABLE, problem, "See the Lease", NOW)
                .of(guard, List.of(), loaded)
                .orElseThrow()));
    }

    private static JsonNode patch(Plan plan) {
        return ((Step.Patch) plan.steps().get(0)).patch();
    }

    private static String ready(JsonNode object) {
        return Admin.condition(object, "Ready").toString();
    }
}
