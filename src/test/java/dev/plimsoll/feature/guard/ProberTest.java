package dev.plimsoll.feature.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class ProberTest {
    private static final Vertx VERTX = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

    @AfterAll
    static void close() {
        VERTX.close();
    }

    @Test
    void followsNoRedirect() throws IOException {
        try (StandIn pod = StandIn.withJobs(0);
                StandIn elsewhere = StandIn.withJobs(0)) {
            pod.redirectTo(elsewhere);
            assertThat(ask(pod, Ports.LOOPBACK)).isEqualTo(new Load.Unknown("it answered HTTP 302"));
            assertThat(pod.requests()).containsExactly("/m?name[]=x");
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void givesUpOnAPodThatNeverAnswers() throws IOException {
        try (StandIn pod = StandIn.withJobs(0)) {
            pod.hold();
            assertThat(ask(pod, Ports.LOOPBACK, "--probe-timeout=PT0.2S"))
                    .isEqualTo(new Load.Unknown("127.0.0.1:" + pod.port() + " did not answer within 200ms"));
        }
    }

    @Test
    void readsAReplyOnlyUpToTheLimit() throws IOException {
        try (StandIn pod = new StandIn("# padding\n".repeat(200) + "jobs_in_flight 0\n")) {
            assertThat(ask(pod, Ports.LOOPBACK)).isEqualTo(new Load.Idle());
            assertThat(ask(pod, Ports.LOOPBACK, "--max-probe-reply=1Ki"))
                    .isEqualTo(new Load.Unknown("its reply is larger than 1024 bytes (--max-probe-reply)"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost"})
    void asksNobodyForAPodWithNoIpAddress(String ip) throws IOException {
        try (StandIn pod = StandIn.withJobs(0)) {
            assertThat(ask(pod, ip)).isEqualTo(new Load.Unknown("it has no IP address"));
            assertThat(pod.requests()).isEmpty();
        }
    }

    private static Load ask(StandIn server, String ip, String... flags) {
        GuardOptions options = new GuardOptions();
        new CommandLine(options)
                .setOverwrittenOptionsAllowed(true)
                .parseArgs(Stream.concat(Stream.of("--probe-timeout=PT20S"), Stream.of(flags))
                        .toArray(String[]::new));
        ObjectNode pod = Fixtures.runningPod();
        pod.withObject("/status").put("podIP", ip);
        Guard guard = Fixtures.guard(
                "selector: {}, probe: {port: " + server.port() + ", path: '/m?name[]=x', metric: jobs_in_flight}");
        return new Prober(VERTX, options).ask(guard, Subject.of(pod)).join();
    }
}
