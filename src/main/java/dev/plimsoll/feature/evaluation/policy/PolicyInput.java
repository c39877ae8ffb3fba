package dev.plimsoll.feature.evaluation.policy;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Where an evaluation gets its facts: caches, or files. What it cannot know, it throws.
 *
 * @param objects those of the selector's kind, in {@link CachedObject#LIST_ORDER}; it may leave out any that the selector does not consider
 */
public record PolicyInput(Function<ObjectSelector, List<CachedObject>> objects, Supplier<KubernetesVersion> version) {}
