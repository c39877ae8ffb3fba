package dev.plimsoll.runtime.lease;

import static dev.plimsoll.testing.Eventually.consistently;
import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.testing.TestCluster;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LeaseElectionIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with();

    private static final Duration LONG = Duration.ofMinutes(10);
    private static final Duration SHORT = Duration.ofSeconds(3);

    private final ObjectRef lease = ResourceType.LEASE.named("default", "lease-" + UUID.randomUUID());

    @Test
    void ofCandidatesThatRaceOneLeadsAndAReleaseHandsOverAtOnce() {
        List<LeaseElection> all =
                IntStream.range(0, 8).mapToObj(i -> candidate("c" + i, LONG)).toList();
        for (int handOver = 0; handOver < 3; handOver++) {
            all.parallelStream().forEach(LeaseElectionIT::race);
            assertThat(all).filteredOn(LeaseElection::leading).hasSize(1);
            all.forEach(LeaseElection::release);
            assertThat(all).noneMatch(LeaseElection::leading);
        }
    }

    @Test
    void aSilentHolderStopsLeadingBeforeItsSuccessorStartsWhateverTheirClocksSay() {
        LeaseElection silent = candidate("silent", SHORT);
        LeaseElection ahead =
                new LeaseElection(cluster.api(), lease, "ahead", SHORT, Clock.offset(Clock.systemUTC(), LONG));
        eventually(silent::round);

        awaitTakeOver(ahead, silent);
    }

    @Test
    void deletingTheLeaseMakesNoSecondLeader() {
        LeaseElection holder = candidate("holder", SHORT);
        LeaseElection other = candidate("other", SHORT);
        eventually(holder::round);
        eventually(other::round);
        cluster.delete(lease);

        awaitTakeOver(other, holder);
    }

    @Test
    void nobodyLeadsWhileUninstallHoldsTheLease() {
        LeaseElection holder = candidate("holder", LONG);
        holder.round();
        cluster.patch(lease, "spec: {holderIdentity: " + Leadership.WOUND_DOWN + ", leaseDurationSeconds: 1}");

        consistently(Duration.ofMillis(1500), () -> {
            holder.round();
            assertThat(holder.leading()).isFalse();
        });
    }

    private static void awaitTakeOver(LeaseElection next, LeaseElection last) {
        eventually(() -> {
            next.round();
            assertThat(next.leading()).isTrue();
        });
        assertThat(last.leading()).isFalse();
    }

    private static void race(LeaseElection candidate) {
        try {
            candidate.round();
        } catch (ApiException lost) {
            assertThat(lost.conflict()).isTrue();
        }
    }

    private LeaseElection candidate(String identity, Duration duration) {
        return new LeaseElection(cluster.api(), lease, identity, duration, Clock.systemUTC());
    }
}
