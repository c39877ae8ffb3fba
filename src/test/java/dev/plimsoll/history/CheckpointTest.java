package dev.plimsoll.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WorkloadHistory;
import dev.plimsoll.model.text.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    private static final long HOUR = Week.hourOf(Instant.parse("2026-03-09T12:30:00Z"));
    private static final long MIB = 1 << 20;

    private static ObjectNode fixture() throws IOException {
        String text = Resources.toString(Resources.getResource("stored/history-1.yaml"), UTF_8);
        return Manifests.parse(text, "history-1.yaml").get(0).object();
    }

    /** Noise at every size, which is the most that a week can take to store. */
    private static UsageHistory noise(String namespace, int workloads, int containers, long seed) {
        Random random = new Random(seed);
        Supplier<Week> week = () -> Week.of(
                HOUR,
                random.longs(Week.HOURS, 0, 1 << 20)
                        .map(amount -> amount << (20 + amount % 10))
                        .toArray());
        Map<Workload, WorkloadHistory> all = new HashMap<>();
        for (int i = 0; i < workloads; i++) {
            all.put(
                    new Workload("Deployment", namespace, "w" + i),
                    new WorkloadHistory(IntStream.range(0, containers)
                            .mapToObj(index -> new ContainerHistory("c" + index, week.get(), week.get()))
                            .toList()));
        }
        return UsageHistory.EMPTY.with(all);
    }

    @Test
    void theFirstVersionOpensWholeAndIsWhatIsWritten() throws IOException {
        UsageHistory history = UsageHistory.EMPTY.with(Checkpoint.open(fixture()));

        WorkloadHistory web = history.of(new Workload("Deployment", "shop", "web"));
        assertThat(Stream.of(0, 1, 2, 168)
                        .map(age -> web.week("app", ResourceName.CPU).at(HOUR - age)))
                .containsExactly(250L, Week.GAP, 0L, 2000L);
        assertThat(Stream.of(0, 1, 2, 3)
                        .map(age -> web.week("app", ResourceName.MEMORY).at(HOUR - age)))
                .containsExactly(100 * MIB, Week.GAP, 200 * MIB, Week.GAP);
        assertThat(web.week("proxy", ResourceName.CPU).at(HOUR)).isEqualTo(5);
        assertThat(history.of(new Workload("CronJob", "shop", "report"))
                        .week("job", ResourceName.MEMORY)
                        .at(HOUR - 10))
                .isEqualTo(2 * MIB);
        ObjectNode written = Checkpoint.of(history, "plimsoll-system").get(0);
        assertThat(Checkpoint.open(written)).isEqualTo(history.workloads());
        assertThat(written.without("binaryData").equals(fixture().without("binaryData")))
                .isTrue();
    }

    @Test
    void aLargeHistoryComesBackExactlyFromSeveralParts() {
        UsageHistory history = noise("shop", 210, 2, 1);
        List<ObjectNode> parts = Checkpoint.of(history, "own");

        Map<Workload, WorkloadHistory> opened = new HashMap<>();
        parts.forEach(part -> opened.putAll(Checkpoint.open(part)));
        assertThat(parts).hasSize(2);
        assertThat(opened).isEqualTo(history.workloads());
    }

    @Test
    void aWorkloadOnlyEverMovesToANewPart() {
        UsageHistory history = noise("shop", 100, 1, 1);
        List<List<Workload>> before = Checkpoint.split(history, 2);
        List<List<Workload>> after = Checkpoint.split(history, 3);

        assertThat(after).hasSize(4);
        assertThat(before.get(0)).containsAll(after.get(0));
        assertThat(before.get(1)).containsAll(after.get(1));
    }

    @Test
    void aFullPartFitsAConfigMapAndCutsOnlyTheLargestNamespace() {
        UsageHistory modest = noise("z-modest", 5, 1, 2);
        UsageHistory history =
                noise("a-large", 40, HistoryBuilder.MOST_PER_WORKLOAD, 1).with(modest.workloads());
        // As if their names were chosen to share a part.
        List<Workload> all = new ArrayList<>(history.workloads().keySet());
        Checkpoint.order(all);

        ObjectNode part = Checkpoint.part(Checkpoint.ref("own", 0), all, history);

        assertThat(Checkpoint.storedBytes(part)).isBetween(800_000, 1_000_000);
        assertThat(Checkpoint.open(part))
                .containsAllEntriesOf(modest.workloads())
                .hasSizeLessThan(45);
    }

    @Test
    void aLaterVersionIsNotGuessedAt() throws IOException {
        ObjectNode part = fixture();
        part.withObject("/data").put("version", "2");

        assertThatThrownBy(() -> Checkpoint.open(part))
                .hasMessageContainingAll("plimsoll-system/plimsoll-history-0", "later Plimsoll");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x",
                "null",
                "{}",
                "{\"kind\":\"a\",\"namespace\":\"b\",\"name\":\"c\",\"containers\":[null]}",
                "{\"kind\":\"a\",\"namespace\":\"b\",\"name\":\"c\",\"containers\":[{}]}",
                "{\"kind\":"
            })
    void aDamagedPartIsNamed(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        for (byte[] data : List.of(packed.toByteArray(), text.getBytes(UTF_8))) {
            ObjectNode part = fixture();
            part.withObject("/binaryData")
                    .put("workloads.jsonl.gz", Base64.getEncoder().encodeToString(data));

            assertThatThrownBy(() -> Checkpoint.open(part))
                    .isInstanceOf(BadInputException.class)
                    .hasMessage("ConfigMap plimsoll-system/plimsoll-history-0: the stored history is damaged");
        }
    }
}
