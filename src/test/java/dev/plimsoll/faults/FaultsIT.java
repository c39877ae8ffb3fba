package dev.plimsoll.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import dev.plimsoll.testing.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class FaultsIT {
    @RegisterExtension
    static final TestCluster cluster = Stage.newCluster();

    @Test
    void theInvariantsHoldThroughEveryFault() throws Exception {
        List<Fault> faults = List.of(Fault.values());

        Multiset<String> judged = FaultRun.run(cluster, Long.getLong("plimsoll.seed", 1), 1, faults);

        assertThat(judged.count("evictions")).isGreaterThan(faults.size());
        assertThat(judged.elementSet())
                .contains("sizes raised", "sizes lowered to the requests", "busy pods held for maxWait");
    }
}
