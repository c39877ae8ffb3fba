package dev.plimsoll.explanation;

import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.runtime.config.Settings;
import java.util.Set;

/** Runs an object that is not stored through its feature's own decision, as a bean. Nothing is written. */
public interface Previewer {
    boolean available(Settings settings);

    /** The metrics that must be fetched first. */
    default Set<String> metrics(Manifest manifest) {
        return Set.of();
    }

    WhatIf preview(ClusterSnapshot cluster, Manifest manifest);
}
