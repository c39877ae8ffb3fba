package dev.plimsoll.telemetry;

import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.text.Quantities;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetricFeedTest {
    private static final Duration MAX_AGE = Duration.ofMinutes(3);

    private record Given(Supplier<QueryResult> reply) implements MetricQuery {
        @Override
        public String source() {
            return "MetricSource s";
        }

        @Override
        public PodEffect perPod() {
            return PodEffect.NONE;
        }

        @Override
        public QueryResult fetch(RefreshRound round) {
            return reply.get();
        }
    }

    private final List<NodeInfo> nodes = new ArrayList<>(
            Stream.of("a", "b").map(name -> NodeInfo.of(node(name).get())).toList());
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private QueryResult reply = new QueryResult(List.of(), "");

    private MetricFeed feed(String metric) {
        return new MetricFeed(new Given(() -> reply), Metric.loading(metric, MAX_AGE), now);
    }

    private Sample sample(String node, String value) {
        return new Sample(node, Quantities.parse(value).orElse(null), now);
    }

    private Metric refresh(MetricFeed feed, String warning, Sample... samples) {
        reply = new QueryResult(List.of(samples), warning);
        feed.refresh(new RefreshRound(nodes), Clock.fixed(now, ZoneOffset.UTC));
        return feed.metric();
    }

    @Test
    void aNodeThatIsMissingFromAReplyKeepsItsReadingUntilThatExpires() {
        MetricFeed feed = feed("m");
        refresh(feed, "", sample("a", "99"), sample("b", "10"));
        now = now.plus(MAX_AGE);
        assertThat(refresh(feed, "", sample("b", "11")).fresh("a", now).map(Reading::approximate))
                .contains(99.0);
        now = now.plusSeconds(1);
        Metric later = refresh(feed, "", sample("b", "12"));
        assertThat(later.fresh("a", now)).isEmpty();
        assertThat(later.whyMissing(now)).isEqualTo("readings expired after 3m");
        nodes.remove(0);
        assertThat(refresh(feed, "", sample("b", "12")).readings()).containsOnlyKeys("b");
    }

    @Test
    void anEditedQueryDropsItsPredecessorsReadingsOnceItAnswers() {
        MetricFeed edited = new MetricFeed(new Given(() -> reply), refresh(feed("m"), "", sample("a", "99")), now);
        assertThat(refresh(edited, "").readings()).containsOnlyKeys("a");
        assertThat(refresh(edited, "partial", sample("b", "1")).readings()).containsOnlyKeys("a", "b");
        assertThat(refresh(edited, "", sample("b", "1")).readings()).containsOnlyKeys("b");
    }

    @ParameterizedTest
    @CsvSource({
        "node_cpu_percent,1e400",
        "node_cpu_percent,-1n",
        "node_cpu_percent,201",
        "node_memory_percent,1e6",
        "node_memory_percent,NaN",
        "temperature,-1e400",
        "temperature,+Inf"
    })
    void anImpossibleReadingIsDiscardedAloud(String name, String value) {
        MetricFeed feed = feed(name);
        refresh(feed, "", sample("a", "5"));
        Metric metric = refresh(feed, "", sample("a", value), sample("b", "7"));
        assertThat(metric.fresh("a", now).map(Reading::approximate)).contains(5.0);
        assertThat(metric.warnings())
                .singleElement()
                .asString()
                .startsWith("discarded")
                .endsWith(": a");
        assertThat(refresh(feed, "", sample("a", "6")).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "node_cpu_percent,a,0",
        "node_cpu_percent,a,130",
        "node_cpu_percent,reserved,400",
        "temperature,a,-40",
        "bytes,a,1e18"
    })
    void anExtremeButPossibleReadingCounts(String name, String node, String value) {
        nodes.add(NodeInfo.of(node("reserved")
                .edit(object -> object.withObject("/status/allocatable").put("cpu", "2"))
                .get()));
        assertThat(refresh(feed(name), "", sample(node, value)).readings()).containsOnlyKeys(node);
    }

    @Test
    void aPartialReplyCountsWithAWarning() {
        Metric metric = refresh(feed("m"), "store b is down", sample("a", "5"));

        assertThat(metric.readings()).containsOnlyKeys("a");
        assertThat(metric.warnings()).containsExactly("MetricSource s warns that its reply may be partial");
        assertThat(metric.notes()).containsExactly("the reply may be partial: store b is down");
    }

    @Test
    void aFirstRefreshThatNeverGetsItsTurnStopsBeingWaitedFor() {
        MetricFeed feed = feed("m");
        feed.stopLoadingAfter(Duration.ofSeconds(25), now.plusSeconds(25));
        assertThat(feed.metric().phase()).isEqualTo(Metric.Phase.LOADING);
        feed.stopLoadingAfter(Duration.ofSeconds(25), now.plusSeconds(26));
        assertThat(feed.metric().phase()).isEqualTo(Metric.Phase.SILENT);
    }

    @Test
    void metricsThatHangHoldFewThreadsAndNotThoseOfOneThatAnswers() throws Exception {
        MetricFeed answering = feed("good");
        refresh(answering, "", sample("a", "1"));
        Semaphore release = new Semaphore(0);
        CountDownLatch notStarted = new CountDownLatch(500);
        CompletableFuture<Long> leftWhenServed = new CompletableFuture<>();
        try (RefreshPools refreshers = new RefreshPools()) {
            for (int i = 0; i < 500; i++) {
                refreshers.execute(feed("m" + i), () -> {
                    notStarted.countDown();
                    release.acquireUninterruptibly();
                });
            }
            refreshers.execute(answering, () -> leftWhenServed.complete(notStarted.getCount()));
            assertThat(leftWhenServed.get(90, TimeUnit.SECONDS)).isGreaterThanOrEqualTo(492);
        } finally {
            release.release(500);
        }
    }
}
