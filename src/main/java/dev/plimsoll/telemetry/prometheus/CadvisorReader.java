package dev.plimsoll.telemetry.prometheus;

import static dev.plimsoll.model.text.BadInputException.require;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.runtime.loop.Retry;
import dev.plimsoll.telemetry.SourceException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/**
 * Reads the past week of cAdvisor's series, hour by hour. The server reduces them to hourly peaks, and merges the copies
 * that HA pairs, second scrape jobs and restarted containers leave. A query covers at most a day, far below the limit of
 * 11,000 points, and is halved for as long as the server finds it too large.
 *
 * <p>A reading throws a {@link SourceException} if the server cannot be used, and otherwise gives its warnings: the
 * reasons why something may be missing.
 */
public final class CadvisorReader {
    public static final String CPU_SERIES = "container_cpu_usage_seconds_total";
    public static final String MEMORY_SERIES = "container_memory_working_set_bytes";

    private static final int HOUR = 3600;
    private static final int HOURS_PER_QUERY = 24;

    /** With two containers each and a scrape every 15 s, a day of them is half of Prometheus's default sample limit. */
    private static final int PODS_PER_QUERY = 2000;

    /** A server that hangs looks like one that needs smaller queries, and each try costs minutes. */
    private static final int MOST_TIMEOUTS = 4;

    private static final int MOST_WARNINGS = 20;

    /** A rate needs two samples. The wider windows are tried only where the narrower leave most hours empty. */
    private static final List<String> RATE_WINDOWS = List.of("5m", "15m", "45m", "135m");

    private static final Retry WHILE_BUSY =
            new Retry(new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(8)), Duration.ofSeconds(20));

    private final PrometheusClient client;
    private final PrometheusServer server;
    private final String matchers;

    /** {@code matchLabels} picks one cluster's series where the server holds several. */
    public CadvisorReader(PrometheusClient client, PrometheusServer server, Map<String, String> matchLabels) {
        this.client = client;
        this.server = server;
        matchers = matchers(matchLabels);
    }

    /** Throws a {@link BadInputException} for what cannot be a label. */
    static String matchers(Map<String, String> matchLabels) {
        // The pod's own cgroup has no container, and its sandbox is called POD.
        StringBuilder text = new StringBuilder("container!=\"\",container!=\"POD\"");
        new TreeMap<>(matchLabels).forEach((name, value) -> {
            require(
                    name.matches("(?!__)[a-zA-Z_]\\w{0,252}") && value != null,
                    "matchLabels: each needs a value, and a name of letters, digits and underscores");
            text.append(',').append(name).append('=').append(quote(value));
        });
        return text.toString();
    }

    /** Every escape that Jackson writes means the same in PromQL. */
    private static String quote(String text) {
        return TextNode.valueOf(text).toString();
    }

    /**
     * Each container's peaks in so many hours up to {@code lastHour}: of its working set, and of its CPU over five minutes. A
     * container comes in many pieces, and a piece may come twice.
     *
     * @param podsByNamespace where to look, and how many pods each has now
     * @param progress told the share that is done
     */
    public List<String> readPeaks(
            Map<String, Integer> podsByNamespace,
            long lastHour,
            int allHours,
            BiConsumer<ResourceName, PodSeries> sink,
            DoubleConsumer progress) {
        return new Walk(lastHour, progress) {
            @Override
            void read(String selector, long last, int hours) {
                // A point looks back, so that of an hour is at its end.
                long end = (last + 1) * HOUR;
                String peaks = "max by (namespace, pod, container) (max_over_time(%s))";
                long memoryPoints = query(
                        peaks.formatted(MEMORY_SERIES + selector + "[1h]"),
                        hours,
                        end,
                        new HourlyReply(last, hours, end, 1, series -> sink.accept(ResourceName.MEMORY, series)));
                for (String window : RATE_WINDOWS) {
                    // A second short of the hour, or it would start with the rate of the previous hour's last minutes.
                    long cpuPoints = query(
                            peaks.formatted("rate(" + CPU_SERIES + selector + "[" + window + "])[3599s:5m]"),
                            hours,
                            end,
                            new HourlyReply(last, hours, end, 1000, series -> sink.accept(ResourceName.CPU, series)));
                    if (2 * cpuPoints >= memoryPoints) {
                        break;
                    }
                }
            }
        }.through(podsByNamespace, allHours);
    }

    /** Which pods ran at the start of each hour. Each list holds all pods of some namespaces, for some hours. */
    public List<String> readRunning(
            Map<String, Integer> podsByNamespace,
            long lastHour,
            Consumer<List<PodSeries>> sink,
            DoubleConsumer progress) {
        return new Walk(lastHour, progress) {
            @Override
            void read(String selector, long last, int hours) {
                List<PodSeries> pods = new ArrayList<>();
                query(
                        "count by (namespace, pod) (" + MEMORY_SERIES + selector + ")",
                        hours,
                        last * HOUR,
                        new HourlyReply(last, hours, last * HOUR, 1, pods::add));
                sink.accept(pods);
            }
        }.through(podsByNamespace, Week.HOURS);
    }

    /** One way through all namespaces and hours, in pieces that the server will answer. */
    private abstract class Walk {
        private final long lastHour;
        private final DoubleConsumer progress;
        private final Set<String> warnings = new LinkedHashSet<>();
        private int timeouts;

        Walk(long lastHour, DoubleConsumer progress) {
            this.lastHour = lastHour;
            this.progress = progress;
        }

        abstract void read(String selector, long last, int hours);

        final List<String> through(Map<String, Integer> podsByNamespace, int hours) {
            List<List<String>> batches = batches(podsByNamespace);
            for (int i = 0; i < batches.size(); i++) {
                int done = i;
                walk(batches.get(i), hours, left -> progress.accept((done + 1 - left / hours) / batches.size()));
            }
            return List.copyOf(warnings);
        }

        private void walk(List<String> namespaces, int hoursLeft, DoubleConsumer onLeft) {
            String selector = "{" + matchers + ",namespace=~" + quote(anyOf(namespaces)) + "}";
            int span = HOURS_PER_QUERY;
            for (int left = hoursLeft; left > 0; ) {
                int hours = Math.min(span, left);
                long last = lastHour - left + hours;
                Optional<String> refusal = attempt(selector, last, hours);
                if (refusal.isEmpty()) {
                    left -= hours;
                    onLeft.accept(left);
                } else if (hours > 1) {
                    span = hours / 2;
                } else if (namespaces.size() == 1) {
                    warn("the namespace " + namespaces.get(0) + " is too large to read: " + refusal.get());
                    return;
                } else {
                    int half = namespaces.size() / 2;
                    walk(namespaces.subList(0, half), left, ignored -> {});
                    walk(namespaces.subList(half, namespaces.size()), left, onLeft);
                    return;
                }
            }
        }

        /** The server's words, if a smaller piece may do. */
        private Optional<String> attempt(String selector, long last, int hours) {
            try {
                return WHILE_BUSY.whileFailing(
                        () -> {
                            read(selector, last, hours);
                            return Optional.empty();
                        },
                        failure -> failure instanceof SourceException e && e.kind() == SourceException.Kind.BUSY);
            } catch (SourceException e) {
                if (e.kind() == SourceException.Kind.TOO_LARGE
                        || (e.kind() == SourceException.Kind.TIMEOUT && ++timeouts < MOST_TIMEOUTS)) {
                    return Optional.of(String.valueOf(e.getMessage()));
                }
                throw e;
            }
        }

        /** Gives the number of points. */
        final long query(String promql, int hours, long end, HourlyReply reader) {
            client.hourly(server, promql, end - (hours - 1L) * HOUR, end, reader);
            // Prometheus 2 lists its remarks on a query among the warnings.
            if (!reader.warning().isEmpty() && !reader.warning().startsWith("PromQL info")) {
                warn("a reply may be partial: " + reader.warning());
            }
            return reader.points();
        }

        private void warn(String warning) {
            if (warnings.size() < MOST_WARNINGS) {
                warnings.add(warning);
            }
        }
    }

    private static List<List<String>> batches(Map<String, Integer> podsByNamespace) {
        List<List<String>> batches = new ArrayList<>();
        int pods = PODS_PER_QUERY;
        for (Map.Entry<String, Integer> namespace : new TreeMap<>(podsByNamespace).entrySet()) {
            pods += namespace.getValue();
            if (batches.isEmpty() || pods > PODS_PER_QUERY) {
                batches.add(new ArrayList<>());
                pods = namespace.getValue();
            }
            batches.get(batches.size() - 1).add(namespace.getKey());
        }
        return batches;
    }

    /** A namespace is a DNS label, in which nothing has a meaning for a regular expression. */
    private static String anyOf(List<String> namespaces) {
        return String.join("|", namespaces);
    }
}
