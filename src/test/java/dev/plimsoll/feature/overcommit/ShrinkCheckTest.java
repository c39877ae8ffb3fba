package dev.plimsoll.feature.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.SetNodeSize;
import dev.plimsoll.decide.overcommit.NodeDecider;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.testing.TestNode;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShrinkCheckTest {
    private static final Action SHRINK = new SetNodeSize(
            NodeInfo.of(TestNode.node("n", "32", "16Gi").get()),
            Map.of(SizeField.CPU_ALLOCATABLE, "8"),
            Map.of(),
            Map.of(),
            "");

    private final CompletableFuture<Size> listed = new CompletableFuture<>();
    private final ShrinkCheck check = new ShrinkCheck(node -> listed.join());

    @AfterEach
    void close() {
        check.close();
    }

    @Test
    void theControllersReadsOutlastTheWebhooksDeadline() {
        CompletableFuture<List<Action>> batch =
                CompletableFuture.supplyAsync(() -> check.confirmed(Collections.nCopies(32, SHRINK)));

        assertThat(check.requestedOn("n").join()).isEqualTo(NodeDecider.UNKNOWN_NEED);
        listed.complete(Size.ZERO);

        assertThat(batch.join()).hasSize(32);
    }

    @Test
    void aNodeDoesNotShrinkUnderPodsThatTheCacheLacks() {
        listed.complete(Size.of("9", "1Gi"));

        assertThat(check.confirmed(List.of(SHRINK))).isEmpty();
    }

    @Test
    void aNodeDoesNotShrinkWhileItsPodsCannotBeListed() {
        listed.completeExceptionally(new IllegalStateException("no answer"));

        assertThat(check.confirmed(List.of(SHRINK))).isEmpty();
    }
}
