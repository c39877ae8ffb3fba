package dev.plimsoll.feature.evaluation.policy;

import java.util.List;

/** Where an evaluation gets its facts: caches, or files. What it cannot know, it throws. */
public interface PolicyInput {
    /** The objects of the selector's kind, in {@link CachedObject#LIST_ORDER}; it may leave out those that the selector does not consider. */
    List<CachedObject> objects(ObjectSelector selector);

    KubernetesVersion version();
}
