package dev.plimsoll.feature.resourcesets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.model.meta.ObjectRef;
import org.junit.jupiter.api.Test;

class NamespaceTurnsTest {
    @Test
    void aNamespaceTakesOneThreadAndItsOtherSetsAreNotForgotten() {
        NamespaceTurns turns = new NamespaceTurns();
        ObjectRef slow = ResourceSet.TYPE.named("red", "slow");
        ObjectRef next = ResourceSet.TYPE.named("red", "next");

        assertThat(turns.enter(slow)).isTrue();
        assertThat(turns.enter(next)).isFalse();
        assertThat(turns.enter(ResourceSet.TYPE.named("blue", "other"))).isTrue();
        assertThat(turns.leave(slow)).containsExactly(next);
        assertThat(turns.enter(next)).isTrue();
    }
}
