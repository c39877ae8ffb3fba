package dev.plimsoll.feature.evaluation.policy;

import java.util.List;

/** Where an evaluation gets its facts: caches, or files. What it cannot know, it throws. */
public interface Inventory {
    /** The objects of the selector's kind, in {@link Candidate#LIST_ORDER}; it may leave out those that the selector does not consider. */
    List<Candidate> objects(Selector selector);

    KubernetesVersion version();
}
