package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.feature.evaluation.Policies.configMap;
import static dev.plimsoll.feature.evaluation.Policies.configMapsIn;
import static dev.plimsoll.feature.evaluation.Policies.eventSource;
import static dev.plimsoll.feature.evaluation.Policies.id;
import static dev.plimsoll.feature.evaluation.Policies.matches;
import static dev.plimsoll.feature.evaluation.Policies.overlapping;
import static dev.plimsoll.feature.evaluation.Policies.with;
import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One replica with the manifests' heap. */
@Tag("slow")
class EvaluationHeapIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with();

    @Test
    void largeObjectsThatManySelectorsFindStayWithinTheHeap() {
        List<String> words = new ArrayList<>(Cli.launcher(Cli.executable(), "-Xmx384m"));
        words.addAll(List.of(
                "serve",
                "--features=evaluation",
                "--bind-address=" + Ports.LOOPBACK,
                "--http-port=" + cluster.extenderPort(),
                "--https-port=" + cluster.webhookPort()));
        Replica plimsoll = cluster.launch(
                        Cli.command(words).kubeconfig(cluster.plimsollKubeconfig()),
                        cluster.extenderPort(),
                        cluster.webhookPort())
                .awaitReady();
        String maps = configMapsIn(cluster.createNamespace("large"));
        ObjectRef greedy = report(eventSource("greedy", overlapping(maps, 16)));
        eventually(
                () -> assertThat(plimsoll.metric("plimsoll_evaluation_watches")).isEqualTo(16));
        eventually(() -> assertThat(cluster.exists(greedy)).isTrue());

        IntStream.range(0, 10)
                .parallel()
                .forEach(i -> cluster.create(
                        with(configMap("large", "map" + i, "{}"), "/data", "filler", "x".repeat(1_000_000))));

        eventually(() -> assertThat(
                        cluster.get(greedy).at("/status/agentFailureMessage").asText())
                .contains("--evaluation-memory"));

        // These share one watch without filters, which then serves the first policy too.
        ObjectRef many = report(eventSource("many", overlapping(maps, 200)));

        eventually(() -> assertThat(matches(cluster.get(many))).hasSize(2000));
        assertThat(plimsoll.log()).doesNotContain("OutOfMemory");
    }

    private static ObjectRef report(ObjectNode policy) {
        return id(cluster.apply(policy)).reportIn(TestCluster.NAMESPACE);
    }
}
