package dev.plimsoll.history;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.UsageHistory;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HistoryBuilderTest {
    private static final long HOUR = 500_000;
    private static final Size USE = new Size(100, 1000);

    private UsageHistory history = UsageHistory.EMPTY;

    /** Gives the crowded namespaces. */
    private Set<String> read(long hour, String namespace, String prefix, int workloads) {
        HistoryBuilder builder = new HistoryBuilder(history, hour, 100);
        for (int i = 0; i < workloads; i++) {
            builder.add(new Workload("Job", namespace, prefix + i), "main", hour, USE);
        }
        history = builder.build(Map.of());
        return builder.crowded();
    }

    private Map<String, Long> sizes() {
        return history.workloads().keySet().stream().collect(groupingBy(Workload::namespace, counting()));
    }

    @Test
    void aTenantWithVeryManyWorkloadsCostsOnlyItself() {
        assertThat(read(HOUR, "old", "w", 10)).isEmpty();
        assertThat(read(HOUR, "flood", "w", 5000)).containsExactly("flood");
        assertThat(read(HOUR, "new", "w", 20)).containsExactly("flood");
        read(HOUR, "flood", "other", 5000);

        assertThat(sizes()).isEqualTo(Map.of("old", 10L, "new", 20L, "flood", 70L));
    }

    @Test
    void whenItIsFullWhatHasFinishedMakesRoomAndWhatLastsStays() {
        for (long hour = HOUR - 30; hour <= HOUR; hour++) {
            read(hour, "ci", "runner", 10);
        }
        read(HOUR, "ci", "morning", 90);
        read(HOUR + 5, "ci", "evening", 200);

        assertThat(history.workloads().keySet().stream()
                        .collect(groupingBy(workload -> workload.name().replaceAll("\\d", ""), counting())))
                .isEqualTo(Map.of("runner", 10L, "evening", 90L));
    }

    @Test
    void aWorkloadIsForgottenAWeekAfterItWasLastSeen() {
        read(HOUR, "shop", "w", 1);
        read(HOUR + 168, "shop", "w", 0);
        assertThat(history.workloads()).hasSize(1);
        read(HOUR + 169, "shop", "w", 0);
        assertThat(history.workloads()).isEmpty();
    }

    @Test
    void aWeekFromTheFutureDoesNotPushOutTheRealOne() {
        read(HOUR, "shop", "w", 1);
        HistoryBuilder builder = new HistoryBuilder(history, HOUR, 100);
        builder.add(
                new Workload("Job", "shop", "w0"),
                ContainerHistory.empty("main").with(HOUR + 1000, USE));

        assertThat(builder.build(Map.of())).isEqualTo(history);
    }

    @Test
    void oneWorkloadHasOnlySoManyContainers() {
        HistoryBuilder builder = new HistoryBuilder(history, HOUR, 100);
        Workload workload = new Workload("Deployment", "shop", "web");
        IntStream.range(0, 50).forEach(i -> builder.add(workload, "c" + i, HOUR, USE));

        assertThat(builder.build(Map.of()).of(workload).containers()).hasSize(HistoryBuilder.MOST_PER_WORKLOAD);
    }
}
