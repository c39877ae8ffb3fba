package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.manifest.Bundled;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.runtime.config.Feature;
import org.junit.jupiter.api.Test;

class FeatureRightsTest {
    @Test
    void everyFileOfRightsIsInTheTable() {
        assertThat(FeatureRights.NEEDED_BY.keySet())
                .map(file -> "kubernetes/base/" + file)
                .containsExactlyInAnyOrderElementsOf(Bundled.list("kubernetes/base/rbac"));
    }

    @Test
    void aFeatureGetsItsOwnRightsAndThoseOfTheServicesThatItUses() {
        assertThat(Installation.manifests(Feature.GUARD::equals))
                .filteredOn(manifest -> manifest.kind().equals("ClusterRoleBinding"))
                .map(Manifest::name)
                .containsExactlyInAnyOrder(
                        "plimsoll-core", "plimsoll-console", "plimsoll-viewer", "plimsoll-admission", "plimsoll-guard");
    }
}
