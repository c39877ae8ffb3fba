package dev.plimsoll.runtime.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.runtime.http.OpenConnections.Caller;
import dev.plimsoll.runtime.http.OpenConnections.Phase;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class OpenConnectionsTest {
    private final OpenConnections open = new OpenConnections(4);

    @Test
    void aFloodFromOneAddressDisplacesOnlyItself() {
        open("scheduler", Phase.IDLE, 0);
        for (int i = 1; i < 4; i++) {
            open("tenant", Phase.SERVING, i);
        }

        for (int i = 4; i < 100; i++) {
            assertThat(open.add(caller("tenant", i), at(i)).orElseThrow().address)
                    .isEqualTo("tenant");
        }
        assertThat(open.add(caller("api-server", 100), at(100)).orElseThrow().address)
                .isEqualTo("tenant");
    }

    @Test
    void behindOneAddressStalledHeadersGoFirstAndCallsInProgressLast() {
        open("proxy", Phase.SERVING, 0);
        Caller idle = open("proxy", Phase.IDLE, 1);
        Caller stalled = open("proxy", Phase.AWAITING_HEADERS, 2);
        open("proxy", Phase.AWAITING_HEADERS, 5);

        assertThat(open.add(caller("proxy", 5), at(5) + 1)).contains(stalled);
        assertThat(open.add(caller("proxy", 5), at(5) + 2)).contains(idle);
    }

    @Test
    void onlyHeadersHaveADeadline() {
        open("a", Phase.IDLE, 0);
        open("a", Phase.SERVING, 0);
        Caller stalled = open("a", Phase.AWAITING_HEADERS, 0);

        assertThat(open.overdue(at(10))).isEmpty();
        assertThat(open.overdue(at(11))).containsExactly(stalled);
    }

    private Caller open(String address, Phase phase, int second) {
        Caller caller = caller(address, second);
        assertThat(open.add(caller, at(second))).isEmpty();
        caller.enter(phase, at(second));
        return caller;
    }

    private static Caller caller(String address, int second) {
        return new Caller(address, () -> {}, at(second));
    }

    private static long at(int second) {
        return Duration.ofSeconds(second).toNanos();
    }
}
