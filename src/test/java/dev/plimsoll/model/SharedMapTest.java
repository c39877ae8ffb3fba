package dev.plimsoll.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SharedMapTest {
    @Test
    void itAgreesWithAHashMapAndEarlierCopiesNeverChange() {
        Random random = new Random(1);
        Map<String, Integer> expected = new HashMap<>();
        SharedMap<Integer> map = SharedMap.empty();
        for (int round = 0; round < 20; round++) {
            SharedMap<Integer> earlier = map;
            Map<String, Integer> earlierExpected = Map.copyOf(expected);
            for (int i = 0; i < 500; i++) {
                String key = "pod-" + random.nextInt(3000);
                Integer value = random.nextInt(3) == 0 ? null : i;
                map = map.with(key, value);
                expected.compute(key, (same, before) -> value);
            }
            assertThat(Map.copyOf(map)).isEqualTo(expected);
            assertThat(expected).isEqualTo(map);
            assertThat(earlierExpected).isEqualTo(earlier);
        }
    }

    @Test
    void theChangesSinceAnyOtherCopyTurnThatOneIntoThis() {
        Random random = new Random(2);
        List<SharedMap<Map.Entry<String, Integer>>> copies = new ArrayList<>(List.of(SharedMap.empty()));
        for (int round = 0; round < 200; round++) {
            SharedMap<Map.Entry<String, Integer>> map = copies.get(round);
            for (int i = random.nextInt(20); i > 0; i--) {
                String key = "pod-" + random.nextInt(1000);
                map = map.with(key, random.nextInt(3) == 0 ? null : Map.entry(key, round * 20 + i));
            }
            copies.add(map);
            SharedMap<Map.Entry<String, Integer>> other = copies.get(random.nextInt(copies.size()));
            assertChangesLead(other, map);
            assertChangesLead(map, other);
        }
    }

    private static void assertChangesLead(
            SharedMap<Map.Entry<String, Integer>> from, SharedMap<Map.Entry<String, Integer>> to) {
        Map<String, Map.Entry<String, Integer>> followed = new HashMap<>(from);
        to.forEachChangeSince(from, (before, after) -> {
            assertThat(before).isNotEqualTo(after);
            assertThat(after == null ? followed.remove(before.getKey()) : followed.put(after.getKey(), after))
                    .isSameAs(before);
        });
        assertThat(followed).isEqualTo(to);
    }

    @Test
    void namesWithOneHashAreAllKept() {
        SharedMap<Integer> map = SharedMap.empty();
        for (int i = 0; i < 128; i++) {
            map = map.with(colliding(i), i);
        }
        assertThat(map).hasSize(128).containsEntry(colliding(77), 77).doesNotContainKey(colliding(128));
    }

    private static String colliding(int number) {
        return Integer.toBinaryString(256 + number).replace("0", "Aa").replace("1", "BB");
    }
}
