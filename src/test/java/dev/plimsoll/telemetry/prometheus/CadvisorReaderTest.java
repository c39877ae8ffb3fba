package dev.plimsoll.telemetry.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.telemetry.SourceException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a stand-in for the servers that are not Prometheus itself. */
class CadvisorReaderTest {
    private static final long HOUR = 500_000;
    private static final String EMPTY = "{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":[]}}";

    private record Answer(int status, String body) {}

    private record Asked(URI uri, String tenant, String authorization, Map<String, String> form) {}

    private final List<Asked> asked = new CopyOnWriteArrayList<>();
    private final List<PodSeries> series = new CopyOnWriteArrayList<>();
    private final PrometheusClient client = PrometheusClient.open();
    private volatile Function<Asked, Answer> answers = call -> new Answer(200, EMPTY);
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(Ports.address(0), 0);
        server.createContext("/", this::answer);
        server.start();
    }

    private void answer(HttpExchange exchange) throws IOException {
        Asked call = new Asked(
                exchange.getRequestURI(),
                exchange.getRequestHeaders().getFirst("X-Scope-OrgID"),
                exchange.getRequestHeaders().getFirst("Authorization"),
                Maps.transformValues(
                        Splitter.on('&')
                                .withKeyValueSeparator('=')
                                .split(new String(exchange.getRequestBody().readAllBytes(), UTF_8)),
                        value -> URLDecoder.decode(value, UTF_8)));
        asked.add(call);
        Answer answer = answers.apply(call);
        exchange.getResponseHeaders().add("Connection", "close");
        exchange.sendResponseHeaders(answer.status, 0);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(answer.body.getBytes(UTF_8));
        }
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
    }

    private List<String> read(Map<String, Integer> pods, int hours) {
        PrometheusServer target = new PrometheusServer(
                "http://127.0.0.1:" + server.getAddress().getPort() + "/prometheus",
                Map.of("X-Scope-OrgID", "team-a|team-b"),
                Map.of("match[]", "a&b=c"),
                new PrometheusCredentials(
                        Map.of("Authorization", PrometheusCredentials.bearer("secret\r\n")), "", "", ""));
        return new CadvisorReader(client, target, Map.of())
                .readPeaks(pods, HOUR, hours, (resource, one) -> series.add(one), done -> {});
    }

    @Test
    void everyCallHasThePrefixTheHeadersAndTheParametersAndAsksForFewPoints() {
        read(Map.of("shop", 1), Week.HOURS);

        assertThat(asked).hasSize(16).allSatisfy(call -> {
            assertThat(call.uri).hasToString("/prometheus/api/v1/query_range?match%5B%5D=a%26b%3Dc");
            assertThat(List.of(call.tenant, call.authorization)).containsExactly("team-a|team-b", "Bearer secret");
            long seconds = Long.parseLong(call.form.get("end")) - Long.parseLong(call.form.get("start"));
            assertThat(seconds / Long.parseLong(call.form.get("step"))).isLessThan(24);
        });
    }

    @Test
    void aPartialReplyIsUsedAndReportedAndWhatIsNoAmountIsAGap() {
        long end = (HOUR + 1) * 3600;
        answers = call -> new Answer(200, """
                {"status":"success","warnings":["store b is down"],"data":{"resultType":"matrix","result":[
                {"values":[[%d,"NaN"],[%d,"+Inf"],[%d,"-1"],[%d.0,"2"],[1,"7"]],"metric":{"pod":"p"}}]}}
                """.formatted(end - 3 * 3600, end - 2 * 3600, end - 3600, end));

        assertThat(read(Map.of("shop", 1), 4)).containsExactly("a reply may be partial: store b is down");
        assertThat(series).map(PodSeries::hours).containsExactly(Week.of(HOUR, 2), Week.of(HOUR, 2000));
    }

    @Test
    void aNamespaceThatIsTooLargeCostsOnlyItself() {
        answers = call -> call.form.get("query").contains("huge")
                ? new Answer(
                        422,
                        "{\"status\":\"error\",\"errorType\":\"execution\",\"error\":\"the query exceeded the maximum number of series\"}")
                : new Answer(200, EMPTY);

        assertThat(read(Map.of("a", 1, "huge", 1, "z", 1), 4))
                .singleElement()
                .asString()
                .startsWith("the namespace huge is too large to read");
        assertThat(asked)
                .map(call -> call.form.get("query"))
                .anyMatch(query -> query.contains("namespace=~\"a\""))
                .anyMatch(query -> query.contains("namespace=~\"z\""));
    }

    @Test
    void aBusyServerIsAskedAgainAndOneThatAlwaysTimesOutIsNot() {
        answers = call -> asked.size() == 1 ? new Answer(429, "slow down") : new Answer(200, EMPTY);
        assertThat(read(Map.of("shop", 1), 1)).isEmpty();

        asked.clear();
        answers = call -> new Answer(504, "");
        assertThatThrownBy(() -> read(Map.of("shop", 1), Week.HOURS)).hasMessageStartingWith("HTTP 504");
        assertThat(asked).hasSize(4);
    }

    @Test
    void aReplyThatBreaksOffIsAnError() {
        answers = call -> new Answer(200, EMPTY.substring(0, EMPTY.length() - 3));

        assertThatThrownBy(() -> read(Map.of("shop", 1), 1)).isInstanceOf(SourceException.class);
    }
}
