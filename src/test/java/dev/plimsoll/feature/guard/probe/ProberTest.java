package dev.plimsoll.feature.guard.probe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardFixtures;
import dev.plimsoll.decide.guard.PodLoad;
import dev.plimsoll.feature.guard.StandIn;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Eventually;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
            assertThat(ask(pod, Ports.LOOPBACK)).isEqualTo(new PodLoad.Unknown("it answered HTTP 302"));
            assertThat(pod.requests()).containsExactly("/m?name[]=x");
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void givesUpOnAPodThatNeverAnswers() throws IOException {
        try (StandIn pod = StandIn.withJobs(0)) {
            pod.hold();
            assertThat(ask(pod, Ports.LOOPBACK, Duration.ofMillis(200), 1024))
                    .isEqualTo(new PodLoad.Unknown("127.0.0.1:" + pod.port() + " did not answer within 200ms"));
        }
    }

    @Test
    void readsAReplyOnlyUpToTheLimit() throws IOException {
        try (StandIn pod = new StandIn("# padding\n".repeat(200) + "jobs_in_flight 0\n")) {
            assertThat(ask(pod, Ports.LOOPBACK)).isEqualTo(new PodLoad.Idle());
            assertThat(ask(pod, Ports.LOOPBACK, Eventually.LIMIT, 1024))
                    .isEqualTo(new PodLoad.Unknown("its reply is larger than 1024 bytes (--max-probe-reply)"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost"})
    void asksNobodyForAPodWithNoIpAddress(String ip) throws IOException {
        try (StandIn pod = StandIn.withJobs(0)) {
            assertThat(ask(pod, ip)).isEqualTo(new PodLoad.Unknown("it has no IP address"));
            assertThat(pod.requests()).isEmpty();
        }
    }

    private static PodLoad ask(StandIn server, String ip) {
        return ask(server, ip, Eventually.LIMIT, 1 << 20);
    }

    private static PodLoad ask(StandIn server, String ip, Duration timeout, int replyLimit) {
        ObjectNode pod = GuardFixtures.runningPod();
        pod.withObject("/status").put("podIP", ip);
        Guard guard = GuardFixtures.guard(
                "selector: {}, probe: {port: " + server.port() + ", path: '/m?name[]=x', metric: jobs_in_flight}");
        return new Prober(VERTX, timeout, replyLimit)
                .ask(guard, PodInfo.of(pod))
                .join();
    }
}
