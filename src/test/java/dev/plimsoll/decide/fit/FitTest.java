package dev.plimsoll.decide.fit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPod;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** What the model adds to the scheduler's filters. {@link FitIT} checks the filters themselves. */
class FitTest {
    private static final NodeInfo A = NodeInfo.of(TestNode.node("a", "4", "4Gi").get());
    private static final NodeInfo B = NodeInfo.of(TestNode.node("b", "4", "4Gi").get());
    private static final ClusterSnapshot EMPTY =
            ClusterSnapshot.empty(Instant.EPOCH).with(A).with(B);
    private static final String APART = """
            affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
              {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, %s}]}}""";

    private static PodInfo pod(String name, String spec) {
        return PodInfo.of(TestPod.pod(name)
                .label("app", "web")
                .requests("3", "1Gi")
                .edit(pod -> pod.withObject("/spec").setAll((ObjectNode) YamlText.parse("{" + spec + "}", "spec")))
                .get());
    }

    @Test
    void everyFilterThatRejectsANodeIsNamed() {
        NodeInfo tainted = NodeInfo.of(
                TestNode.node("a", "4", "4Gi").taint("gpu", "NoSchedule").get());
        Fit fit = Fit.of(EMPTY.with(tainted).with(pod("there", "nodeName: a")));

        assertThat(fit.check(pod("new", "nodeSelector: {disk: ssd}, " + APART.formatted("")))
                        .rejections(tainted))
                .containsExactly(Filter.NODE_AFFINITY, Filter.TAINTS, Filter.RESOURCES, Filter.POD_ANTI_AFFINITY);
    }

    @Test
    void aPodIsNotInTheWayOfItsOwnReplacement() {
        PodInfo pod = pod("web", "nodeName: a, " + APART.formatted(""));
        Fit fit = Fit.of(EMPTY.with(pod));

        assertThat(fit.check(pod).fits(A)).isTrue();
        assertThat(fit.moving(pod, B).check(pod).fits(B)).isTrue();
    }

    @Test
    void anAssumptionLeavesTheValueThatItCameFromAsItWas() {
        PodInfo old = pod("old", "nodeName: a");
        PodInfo next = pod("next", "");
        Fit before = Fit.of(EMPTY.with(old));
        Fit moved = before.moving(old, B);
        Fit copied = before.placing(old, B);

        assertThat(moved.check(next)).matches(fit -> fit.fits(A) && !fit.fits(B));
        assertThat(copied.check(next)).matches(fit -> !fit.fits(A) && !fit.fits(B));
        assertThat(copied.without(old).check(next)).matches(fit -> fit.fits(A) && fit.fits(B));
        assertThat(before.check(next)).matches(fit -> !fit.fits(A) && fit.fits(B));
        assertThat(copied.arrivingOn(A)).isEmpty();
        assertThat(copied.arrivingOn(B)).containsExactly(old);
    }

    @Test
    void aPodThatIsAssumedAfterTheIndexWasBuiltCountsOnlyWhereItWasAssumed() {
        PodInfo first = pod("first", APART.formatted(""));
        PodInfo second = pod("second", APART.formatted(""));
        Fit before = Fit.of(EMPTY);
        assertThat(before.check(first).rejections(A)).isEmpty();

        Fit after = before.placing(first, A);

        assertThat(after.check(second).rejections(A)).contains(Filter.POD_ANTI_AFFINITY);
        assertThat(after.check(pod("plain", "")).rejections(A)).contains(Filter.POD_ANTI_AFFINITY);
        assertThat(before.check(second).rejections(A)).isEmpty();
    }

    @Test
    void itSaysWhatItCannotKnow() {
        Fit fit = Fit.of(EMPTY.with(pod("there", "nodeName: a")));
        PodFit byLabel = fit.check(pod("new", APART.formatted("namespaceSelector: {matchLabels: {team: red}}")));

        assertThat(byLabel.doubts()).containsExactly(Doubt.NAMESPACE_SELECTOR);
        assertThat(byLabel.rejections(A)).contains(Filter.POD_ANTI_AFFINITY);
        assertThat(fit.check(pod("new", APART.formatted("namespaceSelector: {}")))
                        .doubts())
                .isEmpty();
        assertThat(fit.check(pod("new", "volumes: [{name: v, persistentVolumeClaim: {claimName: v}}]"))
                        .doubts())
                .containsExactly(Doubt.CLAIMS);
        assertThat(fit.check(pod("new", "tolerations: [" + "{key: a}, ".repeat(1000) + "]"))
                        .doubts())
                .containsExactly(Doubt.TOO_COMPLEX);
    }
}
