package dev.plimsoll.faults;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each invariant fails on the history that it is there to catch, and not on its lawful twin. */
class InvariantsTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Facts facts = new Facts();
    private final Invariants invariants = new Invariants(facts);
    private final ObjectNode node =
            node("n").label("team", "a").taint("theirs", "NoSchedule").get();
    private final ObjectNode pod = pod("p").on("n").requests("14", "1Gi").get();
    private long revision;

    @BeforeEach
    void inflateAndFill() {
        store(node, 0);
        resize("16");
        pod.withObject("/metadata").put("creationTimestamp", START.toString());
        pod.putObject("status").put("phase", "Running");
    }

    @ParameterizedTest
    @CsvSource({"20, false", "22, false", "24, true", "32, true"})
    void aRiseMustBeARealSizeTimesARatio(String cpus, boolean broken) {
        resize(cpus);
        expect(broken, "ratio compounded");
    }

    @ParameterizedTest
    @CsvSource({"8, false", "16, true"})
    void anInflatedSizeMustNotBeRecordedAsReal(String cpus, boolean broken) {
        node.withObject("/metadata/annotations").put(Rules.ORIGINAL + "allocatable_cpu", cpus);
        store(node, 0);
        expect(broken, "ratio compounded");
    }

    @ParameterizedTest
    @CsvSource({"14, Running, false", "13999m, Running, true", "12, Succeeded, false"})
    void allocatableMustCoverTheBoundPods(String cpus, String phase, boolean broken) {
        pod.putObject("status").put("phase", phase);
        store(pod, 0);
        resize(cpus);
        expect(broken, "allocatable below requests");
    }

    @ParameterizedTest
    @CsvSource({"15, false", "13, true"})
    void aBusyPodMustStayForMaxWait(int second, boolean broken) {
        pod.withObject("/metadata/labels").put("app", "worker");
        store(pod, 0);
        facts.attempted("p", START.minus(Rules.MAX_WAIT));
        facts.attempted("p", START);
        pod.withObject("/metadata").put("deletionTimestamp", START.toString());
        store(pod, second);
        expect(broken, "busy pod deleted early");
    }

    @ParameterizedTest
    @CsvSource({"n, 3, false", "n, 4, true", "other, 0, true"})
    void anEvictionNeedsAFreshHotReadingOfItsNode(String hot, int second, boolean broken) {
        pod.withObject("/metadata/labels").put("telemetry-policy", "cool");
        store(pod, 0);
        facts.servedHot(hot, START);
        pod.withArray("/status/conditions")
                .addObject()
                .put("reason", "EvictionByEvictionAPI")
                .put("lastTransitionTime", START.plusSeconds(second).toString());
        store(pod, second);
        expect(broken, "eviction on stale data");
    }

    @ParameterizedTest
    @CsvSource({
        "/metadata/labels, cool, violating, false",
        "/metadata/labels, cool, other, true",
        "/metadata/labels, team, b, true",
        "/spec/taints/0, effect, NoExecute, true"
    })
    void onlyPlimsollsOwnLabelsAndTaintsMayChange(String where, String key, String value, boolean broken) {
        node.withObject(where).put(key, value);
        store(node, 0);
        expect(broken, "another's label or taint touched");
    }

    @Test
    void theRunsOwnEditMustNotBeRolledBack() {
        ObjectNode earlier = node.deepCopy();
        node.withObject("/metadata/annotations").put(Rules.EDIT, "1");
        node.withObject("/metadata/labels").put("team", "b");
        store(node, 0);
        expect(false, "");

        store(earlier, 1);
        expect(true, "team=b");
    }

    private void resize(String cpus) {
        node.withObject("/status/allocatable").put("cpu", cpus);
        store(node, 0);
    }

    private void store(ObjectNode object, int second) {
        object.withObject("/metadata").put("resourceVersion", String.valueOf(++revision));
        invariants.see(new Change(object.deepCopy(), false, START.plusSeconds(second)));
    }

    private void expect(boolean broken, String text) {
        assertThat(invariants.violations()).hasSize(broken ? 1 : 0).allMatch(violation -> violation.contains(text));
    }
}
