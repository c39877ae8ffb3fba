package dev.plimsoll.feature.evaluation.watch;

import static dev.plimsoll.feature.evaluation.Policies.eventSource;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.Policies;
import dev.plimsoll.runtime.watch.Watches;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchPlanTest {
    private static WatchKey key(String fields) {
        ObjectNode source = eventSource("e", "{group: '', version: v1, kind: Pod, " + fields + "}");
        return WatchKey.of(Policies.compile(source).selectors().get(0), "");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        labelFilters: [{key: b, operation: Different, value: x}, {key: a.io/a, operation: Equal, value: x}]; a.io/a in (x),b notin (x)
        labelFilters: [{key: a, operation: Has}, {key: b, operation: DoesNotHave}]; !b,a
        selector: {matchExpressions: [{key: a, operator: In, values: [q, 'x),b in (y', p]}]}; a in (p,q)
        selector: {matchLabels: {a: ''}}; a in ()
        selector: {matchLabels: {a: 'x,y'}}; none,!none
        labelFilters: [{key: 'a,b', operation: DoesNotHave}]; ''
        namespace: 'a/secrets?'; none,!none
        name: 'a,b=c'; ''
        """)
    void aWatchIsNarrowedByWhatCanSafelyBeSaid(String fields, String labelSelector) {
        assertThat(key(fields).scope()).isEqualTo(new Watches.Scope("", labelSelector, ""));
    }

    @Test
    void aNarrowSelectorSharesAWiderWatchOnlyIfThatWorks() {
        WatchKey narrow = key("namespace: a, name: web");
        assertThat(narrow.scope()).isEqualTo(new Watches.Scope("a", "", "web"));
        List<WatchKey> needs = List.of(narrow, narrow.everywhere());
        assertThat(WatchPlan.of(needs, (wider, own) -> true).values()).containsOnly(narrow.everywhere());
        assertThat(WatchPlan.of(needs, (wider, own) -> false)).containsEntry(narrow, narrow);
        assertThat(WatchPlan.of(List.of(narrow), (wider, own) -> true)).containsEntry(narrow, narrow);
    }

    @Test
    void selectorsThatMayOverlapGetAFewWatchesAndThoseThatCannotOneEach() {
        Function<String, Integer> watches = operation -> Set.copyOf(WatchPlan.of(
                                IntStream.range(0, 100)
                                        .mapToObj(i -> key("labelFilters: [{key: app, operation: " + operation
                                                + ", value: v" + i + "}]"))
                                        .toList(),
                                (wider, own) -> false)
                        .values())
                .size();

        assertThat(watches.apply("Equal")).isEqualTo(100);
        assertThat(watches.apply("Different")).isEqualTo(WatchPlan.MOST_OVERLAPPING + 1);
    }

    @Test
    void manyFiltersShareAWatchAndTooManyNamespacesGetNone() {
        List<WatchKey> names = IntStream.range(0, 1000)
                .mapToObj(i -> new WatchKey("v1", "Pod", "a", "", "n" + i, ""))
                .toList();
        Map<WatchKey, WatchKey> shared = WatchPlan.of(names, (wider, own) -> false);
        assertThat(shared).hasSize(1000);
        assertThat(Set.copyOf(shared.values())).hasSize(WatchPlan.MOST_FILTERED + 1);

        List<WatchKey> namespaces = IntStream.range(0, 1000)
                .mapToObj(i -> new WatchKey("v1", "Pod", "n" + i, "", "", ""))
                .toList();
        assertThat(WatchPlan.of(namespaces, (wider, own) -> true))
                .containsOnlyKeys(namespaces.subList(0, WatchPlan.MOST_WATCHES));
    }
}
