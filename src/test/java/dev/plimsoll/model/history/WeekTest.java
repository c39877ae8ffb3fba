package dev.plimsoll.model.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.testing.TestPod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WeekTest {
    private static final Instant NOW = Instant.parse("2026-03-02T10:30:00Z");
    private static final long HOUR = Week.hourOf(NOW);

    @Test
    void anAmountIsRoundedUpByAtMostAThousandthAndOnlyOnce() {
        Random random = new Random(1);
        for (int i = 0; i < 10_000; i++) {
            long amount = random.nextLong() >>> (14 + random.nextInt(50));
            long kept = Week.of(HOUR, amount).at(HOUR);
            assertThat(kept).isBetween(amount, amount + amount / 1000);
            assertThat(Week.of(HOUR, kept).at(HOUR)).isEqualTo(kept);
        }
    }

    @Test
    void aMissingHourIsAGapAndAnIdleOneIsNot() {
        Week week = Week.EMPTY.with(HOUR - 2, 0).with(HOUR, 7).with(HOUR, 5);

        assertThat(List.of(week.at(HOUR - 2), week.at(HOUR - 1), week.at(HOUR))).containsExactly(0L, Week.GAP, 7L);
        assertThat(week.hoursSeen(HOUR)).isEqualTo(2);
    }

    @Test
    void aPeakIsKeptThroughTheSameHourOfTheNextWeek() {
        Week week = Week.EMPTY.with(HOUR, 900).with(HOUR + 168, 1);

        assertThat(week.peak(HOUR + 168)).isEqualTo(900);
        assertThat(week.peak(HOUR + 169)).isEqualTo(1);
        assertThat(week.peak(HOUR + 999)).isEqualTo(Week.GAP);
    }

    @Test
    void aQuantileIgnoresGaps() {
        assertThat(Week.of(HOUR, 50, -1, 10, 40, -1, 20, 30).quantile(HOUR, 0.8))
                .isEqualTo(40);
        assertThat(Week.EMPTY.quantile(HOUR, 0.8)).isEqualTo(Week.GAP);
    }

    @Test
    void mergingKeepsTheHigherPeakOfEachHour() {
        assertThat(Week.of(HOUR, 1, 9, -1).merge(Week.of(HOUR - 1, 2, 3))).isEqualTo(Week.of(HOUR, 1, 9, 3));
    }

    @Test
    void aPodCountsAtItsRequestUntilItsWholeDayWasSeen() {
        PodInfo pod = PodInfo.of(
                TestPod.pod("a").ownedBy("Job", "run-1").requests("2", "1Gi").get());
        Workload cron = new Workload("CronJob", "default", "run");
        UsageHistory history =
                UsageHistory.EMPTY.withTopControllers(Map.of(pod.workload().orElseThrow(), cron));
        WorkloadHistory seen = WorkloadHistory.EMPTY;
        for (long age : LongStream.rangeClosed(1, 24).toArray()) {
            assertThat(peak(history, pod)).isEqualTo(4000);
            seen = seen.with("main", HOUR - age, new Size(100 + age, 1));
            history = history.with(Map.of(cron, seen));
        }

        assertThat(peak(history, pod)).isEqualTo(248);
        assertThat(seen.week("main", ResourceName.CPU).coversADay(HOUR)).isTrue();
        assertThat(history.withoutExpired(HOUR + 168).workloads()).isEmpty();
    }

    private static long peak(UsageHistory history, PodInfo pod) {
        return WeekSum.of(ClusterSnapshot.empty(NOW).with(history), ResourceName.CPU, List.of(pod, pod))
                .peak();
    }
}
