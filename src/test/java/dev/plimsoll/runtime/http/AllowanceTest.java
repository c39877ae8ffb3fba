package dev.plimsoll.runtime.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AllowanceTest {
    private static final int MIB = 1 << 20;

    private final AtomicLong now = new AtomicLong();
    private final Allowance allowance = new Allowance(10 * MIB, MIB, now::get);
    private final List<String> dropped = new ArrayList<>();

    private Allowance.Share holding(String name, int bytes) {
        Allowance.Share share = allowance.open(() -> dropped.add(name));
        share.await(bytes);
        now.addAndGet(1_000_000);
        return share;
    }

    @Test
    void stalledCallersMakeWayForANewOne() {
        Allowance.Share first = holding("stalled-0", 100_000);
        IntStream.range(1, 115).forEach(i -> holding("stalled-" + i, 100_000));
        assertThat(dropped).isEmpty();

        assertThat(holding("new", 200_000).keep()).isTrue();
        assertThat(dropped).containsExactly("stalled-0", "stalled-1");
        assertThat(first.await(100_001)).isFalse();
        assertThat(first.keep()).isFalse();
    }

    @Test
    void aBodyThatIsBeingJudgedStaysAndOnlySmallOnesFitBesideIt() {
        Allowance.Share judged = holding("judged", 10 * MIB);
        judged.keep();
        holding("large", MIB);
        holding("small", Allowance.SMALL).close();
        assertThat(dropped).containsExactly("large");

        judged.close();
        judged.close();
        assertThat(holding("next", 10 * MIB).keep()).isTrue();
        assertThat(holding("beyond", MIB).keep()).isFalse();
    }

    @Test
    void aReplyThatIsNotTakenIsDropped() {
        Allowance.Share unread = holding("unread", MIB);
        unread.keep();
        unread.await(8 * MIB);
        assertThat(holding("next", 5 * MIB).keep()).isTrue();
        assertThat(dropped).containsExactly("unread");
    }
}
