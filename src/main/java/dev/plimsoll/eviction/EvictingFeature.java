package dev.plimsoll.eviction;

import dev.plimsoll.decide.eviction.EvictionHistory;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * What the eviction path needs of a feature that evicts. Its functions take the name of a requester.
 *
 * @param current whether the watches that its decisions rest on, beside those of nodes and pods, are up to date
 * @param history gives it as it was last stored
 * @param store returns whether the history is now stored in the cluster
 * @param count is told of each result, {@code evicted} or {@code denied}
 */
public record EvictingFeature(
        String name,
        BooleanSupplier current,
        Function<String, EvictionHistory> history,
        BiPredicate<String, EvictionHistory> store,
        BiConsumer<String, String> count) {}
