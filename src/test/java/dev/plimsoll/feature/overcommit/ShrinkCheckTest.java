package dev.plimsoll.feature.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.Size;
import dev.plimsoll.runtime.write.Plan;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShrinkCheckTest {
    @Test
    void theControllersReadsOutlastTheWebhooksDeadline() {
        Scene scene = new Scene("8", "16Gi").ratio("4").settle().ratio("1");
        Plan shrink = NodePlan.next(scene.node(), scene.decide(), Safeguards.ALL, scene.now);
        CompletableFuture<Size> slowApiServer = new CompletableFuture<>();
        ShrinkCheck check = new ShrinkCheck(node -> slowApiServer.join());
        try {
            List<CompletableFuture<Plan>> batch = Stream.generate(
                            () -> check.confirm(scene.node(), scene.decide(), shrink))
                    .limit(32)
                    .toList();

            assertThat(check.requestedOn("n").join()).isEqualTo(Caches.UNKNOWN_NEED);
            slowApiServer.complete(Size.ZERO);

            assertThat(shrink.steps()).hasSize(1);
            assertThat(batch).extracting(CompletableFuture::join).containsOnly(shrink);
        } finally {
            check.close();
        }
    }
}
