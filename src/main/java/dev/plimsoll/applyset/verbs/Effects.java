package dev.plimsoll.applyset.verbs;

import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.write.Step;
import java.util.List;

/**
 * A feature's part of {@code plimsoll plan}. It runs in the command's process, with the
 * user's rights and no watches, and must write nothing.
 */
public interface Effects {
    /**
     * What the changes would do beyond the objects themselves, a sentence each; empty if none concerns this feature. A
     * change's {@link Step.Apply} holds the new object.
     */
    List<String> of(Api api, List<Change> changes);
}
