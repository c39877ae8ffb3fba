package dev.plimsoll.feature.overcommit;

import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.write.Step;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MisfitTest {
    private final NodeInfo node = inflated("small");

    private static NodeInfo inflated(String name) {
        Scene scene = new Scene(name, "8", "32Gi").ratio("2").settle();
        scene.edit(object -> object.withObject("/metadata/labels").put(SmallNodeAffinity.HOSTNAME, name));
        return scene.node();
    }

    private static PodInfo guaranteed(String name, String cpu) {
        return PodInfo.of(pod(name)
                .requests(cpu, "1Gi")
                .edit(pod -> pod.withObject("/status").put("qosClass", "Guaranteed"))
                .get());
    }

    @Test
    void aPodLargerThanTheMachineIsNamedWithBothSizes() {
        PodInfo large = PodInfo.of(pod("large").requests("12", "48Gi").get());

        assertThat(Misfit.among(List.of(large), node, CpuManagers.Policy.NONE))
                .extracting(Misfit::message)
                .containsExactly(
                        "it requests 12 CPUs and 48Gi, and the overcommitted node small really has 8 CPUs and 32Gi");
    }

    @Test
    void onlyWholeCpusOfGuaranteedPodsAreExclusive() {
        List<PodInfo> pods = List.of(
                guaranteed("a", "5"),
                guaranteed("b", "4500m"),
                PodInfo.of(pod("c").requests("4", "1Gi").get()),
                guaranteed("d", "4"),
                guaranteed("e", "3"));

        assertThat(Misfit.among(pods, node, CpuManagers.Policy.UNKNOWN))
                .extracting(misfit -> misfit.pod().name())
                .containsExactly("d");
        assertThat(Misfit.among(pods, node, CpuManagers.Policy.NONE)).isEmpty();
    }

    @Test
    void oneRejectionMarksItsNodeAndCountsForThePool() {
        CpuManagers managers = new CpuManagers();
        NodeInfo neighbour = inflated("neighbour");
        managers.podChanged(PodInfo.of(pod("rejected")
                .on("small")
                .edit(pod -> pod.withObject("/status")
                        .put("phase", "Failed")
                        .put("reason", "UnexpectedAdmissionError")
                        .put("message", "Allocate failed due to not enough cpus available to satisfy request"))
                .get()));

        managers.observe(List.of(node, neighbour), any -> false);

        assertThat(managers.of(neighbour)).isEqualTo(CpuManagers.Policy.STATIC);
        assertThat(managers.record().steps()).extracting(Step::target).containsExactly(node.ref());
    }

    @Test
    void theAffinityNarrowsEveryTermOfALargePodAndLeavesOthersAlone() {
        String terms = "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";
        ObjectNode large = pod("large").requests("12", "1Gi").get();
        large.withArray(terms + "/0/matchExpressions")
                .addObject()
                .put("key", "a")
                .put("operator", "Exists");
        large.withArray(terms + "/1/matchFields").addObject().put("key", "metadata.name");
        large.withArray(terms).addObject();
        ObjectNode fitting = pod("fitting").requests("8", "32Gi").get();

        assertThat(SmallNodeAffinity.addTo(large, Stream.of(node)).at(terms))
                .extracting(term -> term.findValues("values").toString())
                .containsExactly("[[\"small\"]]", "[[\"small\"]]", "[]");
        assertThat(SmallNodeAffinity.addTo(fitting, Stream.of(node))).isEqualTo(fitting);
    }
}
