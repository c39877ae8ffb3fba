package dev.plimsoll.console.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.cli.FeatureRegistry;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.PodExplanation.Candidate;
import dev.plimsoll.explanation.PodExplanation.Figure;
import dev.plimsoll.explanation.PodExplanation.Permission;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExplanationTextTest {
    @Test
    void showsTheBestNodesAndLetsNoMessageSteerTheTerminal() {
        PodExplanation pod = new PodExplanation(
                "shop",
                "cart",
                "Pending",
                null,
                "shop/cool",
                List.of("one\u001b[2J\nline"),
                List.of(
                        new Candidate("a", null, 7, List.of(new Figure("cpu", 20, 32.125))),
                        new Candidate("b", "cool: cpu > 80", null, List.of()),
                        new Candidate("c", "cool: cpu > 80", null, List.of())),
                Permission.no("a budget"),
                Permission.yes("no guard"),
                "not being moved",
                List.of());
        assertThat(ExplanationText.of(pod, 2, FeatureRegistry.create())).isEqualTo("""
                Pod shop/cart: Pending
                  one [2J line

                Under TASPolicy shop/cool, 1 of 3 nodes pass
                  NODE  SCORE  READINGS                      VERDICT
                  a     7      cpu=20 (32.13 with new pods)  passes
                  b     -      none fresh                    rejected by cool: cpu > 80
                  and 1 more; --all-nodes lists them

                May it go now?
                  evict   no   a budget
                  delete  yes  no guard

                Rebalancing
                  not being moved

                Recent decisions
                  none
                """);
    }
}
