package dev.plimsoll.feature.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestPod;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.function.DoubleSupplier;

/** Extender calls as a scheduler makes them. */
final class Calls {
    private Calls() {}

    static String body(String policy, String... nodes) {
        return Json.tree(Map.of(
                        "Pod",
                        TestPod.pod("probe")
                                .label(PlacementPolicy.POD_LABEL, policy)
                                .get(),
                        "NodeNames",
                        nodes))
                .toString();
    }

    /** The rejected nodes, with their reasons. */
    static Map<String, String> rejected(Replica plimsoll, String policy, String... nodes) throws IOException {
        HttpResponse<String> reply = plimsoll.post("/scheduler/filter", body(policy, nodes));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return Json.strings(Json.MAPPER.readTree(reply.body()).path("FailedAndUnresolvableNodes"));
    }

    /** Waits until placement has run some more whole passes. */
    static void awaitPasses(Replica plimsoll, int count) {
        DoubleSupplier passes = () -> plimsoll.metric("plimsoll_pass_seconds_count", "controller=\"placement\"");
        double target = passes.getAsDouble() + count;
        Eventually.eventually(() -> assertThat(passes.getAsDouble()).isGreaterThan(target));
    }
}
